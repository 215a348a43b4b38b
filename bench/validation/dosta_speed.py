"""Times the benchmark's silo and drum in Scree and in LAMMPS, from one state of steady flow."""

import re

from tiled_bed import stepping_seconds

from validation import lammps
from validation.lab import Lab, Run

STEPS = (2.5e-6, 4e-6, 5e-6, 6.25e-6, 8e-6, 1e-5, 1.25e-5, 1.6e-5, 2e-5, 2.5e-5)  # s
STEPS_TRIED = 300
M1 = lammps.law(1e9, 0.5, 0.3)
WALL = lammps.law(2e9, 0.4, 0.2)  # steel is all but rigid
DRUM = f"""\
pair_coeff 1 1 {M1}
pair_coeff 2 2 {lammps.law(0.5e9, 0.4, 0.4)}
pair_coeff 1 2 {lammps.law(0.667e9, 0.45, 0.2)}
variable angle equal 2*step*dt
region drum cylinder y 0 0 0.1 -0.03 0.03 side in rotate v_angle 0 0 0 0 -1 0
fix wall all wall/gran/region granular {WALL} region drum
comm_modify mode multi
neighbor 3e-4 multi"""
SILO = f"""\
pair_coeff * * {M1}
region cone cone z 0 0 0.02 0.42 -0.0654222 0.3345778 side in open 1 open 2
region tube cylinder z 0 0 0.1 INF INF side in
fix cone all wall/gran/region granular {WALL} region cone
fix tube all wall/gran/region granular {WALL} region tube
neighbor 5e-4 bin"""


def cost_in_lammps(lab: Lab, flowing: Run, commands: str, tables: dict[str, str]) -> float:
    """Seconds for a simulated second, at the longest step that does not heat the grains."""
    box = [[-0.11, 0.11], [-0.11, 0.11], [-0.11, 0.2]]
    energies: list[float] = []
    cost = 0.0
    for step in STEPS:
        script = f"""{commands}
fix weight all gravity 9.8 vector 0 0 -1
neigh_modify delay 0 every 5
timestep {step}
thermo_style custom step ke
run {STEPS_TRIED}"""
        try:
            log = (
                lammps.run(lab, flowing, tables, box, "f f f", script) / "log.lammps"
            ).read_text()
        except SystemExit:  # it has blown up
            break
        energy, seconds = map(float, re.findall(r"(\S+)\s+Loop time of (\S+)", log)[0])
        energies.append(energy)
        if not energy < 1.2 * energies[0]:
            break
        cost = seconds / (STEPS_TRIED * step)
        print(f"{flowing.name}: LAMMPS takes {cost:.0f} s a second at a step of {step:g} s")
    return cost


def ratio(lab: Lab, flowing: Run, commands: str, tables: dict[str, str]) -> float:
    """How many times as fast Scree is."""
    span = 0.1
    settings = {**flowing.settings, "start.from": flowing.results.folder, "time.end": span}
    ours = stepping_seconds(
        lab.run(f"{flowing.name}-timed", flowing.scene, settings).results.summary()
    )
    print(f"{flowing.name}: Scree takes {ours / span:.0f} s a second")
    return cost_in_lammps(lab, flowing, commands, tables) / (ours / span)
