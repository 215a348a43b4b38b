"""The random close packing of equal spheres without friction."""

from matplotlib.figure import Figure

from validation.findings import Estimate, Finding, Halving, Outcome, Reference
from validation.lab import Lab, Run


def solid_fraction(runs: list[Run]) -> Estimate:
    return Estimate.of([run.results.probe("core")["solid_fraction"][-1] for run in runs])


def study(lab: Lab, figure: Figure) -> Outcome:
    scene = "experiments/random-packing.toml"
    runs = [lab.run(f"packing-{seed}", scene, {"grains.bed.seed": seed}) for seed in range(4)]
    halved = [lab.refine(run) for run in runs]

    axes = figure.subplots()
    axes.axhspan(0.63, 0.65, color="0.9", label="0.64 ± 0.01")
    for group, style, label in ((runs, "C0", "four seeds"), (halved, "C1--", "half the step")):
        for run in group:
            core = run.results.probe("core")
            axes.plot(core["t"], core["solid_fraction"], style, label=label * (run is group[0]))
    axes.set(xlabel="time, s", ylabel="solid fraction", ylim=(0.58, 0.66))
    axes.legend()

    what, plain = "Frictionless packing: solid fraction", solid_fraction(runs)
    return Outcome(
        [Finding(what, plain, Reference("Random close packing", 0.64))],
        [Halving(what, plain, solid_fraction(halved))],
    )
