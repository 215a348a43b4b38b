"""Times the benchmark's silo and drum in Scree and in LAMMPS, from one state of steady flow."""

import re

from tiled_bed import stepping_seconds

from validation import lammps
from validation.findings import Finding, Reference
from validation.lab import Lab, Run

STEPS = (4e-6, 5e-6, 6.25e-6, 8e-6, 1e-5, 1.25e-5, 1.6e-5, 2e-5, 2.5e-5)  # s
TRIED_FOR = 3e-3  # s


def forces(damping: float, walls: dict[str, str]) -> str:
    """LAMMPS's quickest style has one material: M1, with a restitution near 0.5 at 0.1 m/s."""
    law = f"hertz/history 6.94e8 9.26e8 {damping} 0"
    lines = [f"pair_style gran/{law} 0.3 0", "pair_coeff * *"]
    for name, region in walls.items():
        lines.append(f"region {name} {region}")
        lines.append(f"fix {name} all wall/gran/region {law} 0.2 0 region {name}")
    return "\n".join(lines)


BARREL = "cylinder y 0 0 0.1 -0.03 0.03 side in rotate v_angle 0 0 0 0 -1 0"
DRUM = f"""\
variable angle equal 2*step*dt
{forces(1.2e9, {"drum": BARREL})}
neighbor 3e-4 bin"""
CONE = "cone z 0 0 0.02 0.42 -0.0654222 0.3345778 side in open 1 open 2"
SILO = f"""\
{forces(3e8, {"cone": CONE, "tube": "cylinder z 0 0 0.1 INF INF side in"})}
neighbor 5e-4 bin"""


def cost_in_lammps(lab: Lab, flowing: Run, commands: str, tables: dict[str, str]) -> float:
    """Seconds for a simulated second, at the longest step that does not heat the grains."""
    box = [[-0.11, 0.11], [-0.11, 0.11], [-0.11, 0.2]]
    energies: list[float] = []
    cost = 0.0
    for step in STEPS:
        count = round(TRIED_FOR / step)
        script = f"""{commands}
fix weight all gravity 9.8 vector 0 0 -1
neigh_modify delay 0 every 5
timestep {step}
thermo_style custom step ke
run {count}"""
        try:
            folder = lammps.run(lab, flowing, tables, box, "f f f", script)
        except SystemExit:
            if not energies:
                raise
            break  # it has blown up
        log = (folder / "log.lammps").read_text()
        energy, seconds = map(float, re.findall(r"(\S+)\s+Loop time of (\S+)", log)[0])
        energies.append(energy)
        if not energy < 1.2 * energies[0]:
            break
        cost = seconds / (count * step)
        print(f"{flowing.name}: LAMMPS takes {cost:.0f} s a second at a step of {step:g} s")
    return cost


def cost_in_scree(lab: Lab, flowing: Run) -> float:
    """Seconds for a simulated second."""
    span = 0.1
    settings = {**flowing.settings, "start.from": flowing.results.folder, "time.end": span}
    timed = lab.run(f"{flowing.name}-timed", flowing.scene, settings)
    cost = stepping_seconds(timed.results.summary()) / span
    print(f"{flowing.name}: Scree takes {cost:.0f} s a second")
    return cost


def finding(case: str, lab: Lab, flowing: Run, commands: str, tables: list[str]) -> Finding:
    """Each of the grains `tables` has the name of its material."""
    ours = cost_in_scree(lab, flowing)
    ratio = cost_in_lammps(lab, flowing, commands, {name: name for name in tables}) / ours
    what = f"Benchmark, {case}: speed ÷ LAMMPS's"
    return Finding(what, f"{ratio:.2g}", Reference("LAMMPS", 1))
