"""The discharge through a slot, against the soft-sphere simulation of Anand and others."""

from matplotlib.figure import Figure

from validation.findings import Finding, Floats, Halving, Outcome, Reference, rate_of
from validation.lab import Lab, Run

THEIR_RATE = 81.8  # g/s
STEADY = (0.15, 0.75)  # s after the gate opens


def discharged(run: Run) -> tuple[Floats, Floats]:
    """Seconds since the gate opened, and grams."""
    sink = run.results.sink("exit")
    return sink["t"] - run.key("parameters.opens"), 1e3 * sink["mass"]


def study(lab: Lab, figure: Figure) -> Outcome:
    run = lab.run("hopper", "experiments/slot-hopper.toml", {})
    plain, halved = discharged(run), discharged(lab.refine(run))

    axes = figure.subplots()
    axes.plot(*lab.reference("hopper_anand2008_simulation.csv"), "ko", label="Anand and others")
    axes.plot(*plain, label="Scree")
    axes.plot(*halved, "--", label="half the step")
    axes.set(xlabel="time, s", ylabel="discharged, g", xlim=(0, 0.8), ylim=(0, 80))
    axes.legend()

    what, rate = "Slot hopper: rate, g/s", rate_of(*plain, *STEADY)
    return Outcome(
        [Finding(what, rate, Reference("Anand and others", THEIR_RATE))],
        [Halving(what, rate, rate_of(*halved, *STEADY))],
    )
