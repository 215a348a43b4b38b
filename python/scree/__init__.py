"""Scree simulates millions of rigid bodies in hard frictional contact.

A `Scene` says what there is, a `Simulation` steps it, and `Results` reads what a run has written:

    scene = scree.Scene.example("tank")
    scene["material.glass.friction"] = 0.2
    with scree.Simulation(scene) as simulation:
        simulation.step(100)
        print(simulation.grains().position)

Units are SI, angles are radians, quaternions are w, x, y, z, and vectors are in world axes.
"""

from scree import _core
from scree.errors import Error, InputError, RunError, RunWarning
from scree.grain_file import write_grains
from scree.results import Results
from scree.scene import Scene
from scree.simulation import Simulation
from scree.snapshots import Snapshot, Snapshots
from scree.state import Amount, Body, Bonds, Cell, Contacts, Field, Grains, Joint, Probe, Sink, Step

__version__ = _core.version()

__all__ = [
    "Amount",
    "Body",
    "Bonds",
    "Cell",
    "Contacts",
    "Error",
    "Field",
    "Grains",
    "InputError",
    "Joint",
    "Probe",
    "Results",
    "RunError",
    "RunWarning",
    "Scene",
    "Simulation",
    "Sink",
    "Snapshot",
    "Snapshots",
    "Step",
    "write_grains",
]
