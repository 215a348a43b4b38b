// The module scree._core: the C++ interface, as plainly as Python can take it. The package's own
// classes give it types and documentation.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <scree/scree.hpp>
#include <utility>

namespace py = pybind11;

namespace scree::api {
namespace {

/// Lets other Python threads run while it works, and makes those that share it take turns. Warnings
/// wait to be fetched, since one that Python turns into an error must not cut a step short.
class Guarded {
 public:
  Guarded(const Scene& scene, Settings settings) {
    settings.warn = [this](const std::string& warning) { warnings_.push_back(warning); };
    const py::gil_scoped_release unlocked;
    simulation_ = std::make_unique<Simulation>(scene, settings);
  }

  template <class Work>
  auto call(const Work& work) {
    const py::gil_scoped_release unlocked;
    const std::scoped_lock turn(mutex_);
    return work(*simulation_);
  }

  std::vector<std::string> take_warnings() {
    return call([&](Simulation& /*simulation*/) { return std::exchange(warnings_, {}); });
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Simulation> simulation_;
};

template <class Result, class... Arguments>
auto guarded(Result (Simulation::*member)(Arguments...)) {
  return [member](Guarded& self, Arguments... arguments) {
    return self.call([&](Simulation& simulation) { return (simulation.*member)(arguments...); });
  };
}

template <class Result, class... Arguments>
auto guarded(Result (Simulation::*member)(Arguments...) const) {
  return [member](Guarded& self, Arguments... arguments) {
    return self.call([&](Simulation& simulation) { return (simulation.*member)(arguments...); });
  };
}

template <class State>
py::array to_records(const State& state) {
  return py::array_t<State>(1, &state);
}

/// The array takes the memory over.
template <class State>
py::array to_records(std::vector<State> states) {
  auto owned = std::make_unique<std::vector<State>>(std::move(states));
  const py::capsule owner(owned.get(),
                          [](void* held) { delete static_cast<std::vector<State>*>(held); });
  const std::vector<State>& kept = *owned.release();
  return py::array_t<State>(std::ssize(kept), kept.data(), owner);
}

/// Likewise, with its result as a NumPy array of records.
template <class Result, class... Arguments>
auto as_records(Result (Simulation::*member)(Arguments...) const) {
  return [read = guarded(member)](Guarded& self, Arguments... arguments) {
    return to_records(read(self, arguments...));
  };
}

/// An array for each field, by its name, with a row for each grain.
py::dict grains_by_field(Guarded& self, Share share) {
  py::dict arrays;
  for (GrainArray& field : guarded (&Simulation::grain_arrays)(self, share)) {
    const py::array numbers =
        std::visit([](auto& values) { return to_records(std::move(values)); }, field.values);
    arrays[py::str(field.name)] =
        field.components == 1 ? py::object(numbers) : numbers.attr("reshape")(-1, field.components);
  }
  return arrays;
}

template <class Item>
using Packed = py::array_t<Item, py::array::c_style | py::array::forcecast>;

/// The forces have three columns.
void set_grain_forces(Guarded& self, const Packed<std::uint64_t>& ids, const Packed<double>& forces,
                      Share share) {
  std::vector<Vector> rows(forces.size() / 3);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::copy_n(forces.data() + 3 * i, 3, rows[i].begin());
  guarded (&Simulation::set_grain_forces)(self, {ids.data(), ids.data() + ids.size()}, rows, share);
}

/// A message may quote bytes of a file that are not UTF-8.
py::str to_text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
void translate_errors(std::exception_ptr thrown) {
  const auto raise = [](const char* type, const Error& error) {
    py::set_error(py::module_::import("scree.errors").attr(type), to_text(error.what()));
  };
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const RunError& error) {
    raise("RunError", error);
  }
}

void declare_records() {
  PYBIND11_NUMPY_DTYPE(StepState, steps, time, bodies, contacts, iterations, residual, max_overlap,
                       kinetic_energy, unconverged_steps, step);
  PYBIND11_NUMPY_DTYPE(BodyState, id, position, orientation, velocity, angular_velocity, force,
                       torque, wear_volume);
  PYBIND11_NUMPY_DTYPE(JointState, force, torque, error, position, speed, effort);
  PYBIND11_NUMPY_DTYPE(SinkState, count, mass);
  PYBIND11_NUMPY_DTYPE(Amount, count, mass);
  PYBIND11_NUMPY_DTYPE(ProbeState, grains, solid_fraction, coordination_number, velocity, pressure,
                       stress);
  PYBIND11_NUMPY_DTYPE(CellState, center, edges, velocity_gradient, solid_fraction,
                       coordination_number, pressure, stress);
  PYBIND11_NUMPY_DTYPE(BondState, intact, broken);
  PYBIND11_NUMPY_DTYPE(ContactState, a, b, gap, normal, point, force);
}

using Number = std::optional<double>;

void declare_simulation(py::module_& module) {
  py::enum_<Share>(module, "Share").value("all", Share::all).value("own", Share::own);
  py::class_<MotorSetting>(module, "MotorSetting")
      .def(py::init<Number, Number, Number, Number, bool>());
  py::class_<MotionSetting>(module, "MotionSetting")
      .def(py::init<Number, Number, Number, Number>());
  py::class_<Settings>(module, "Settings")
      .def(py::init<std::filesystem::path, bool, bool, std::string, int, std::optional<int>>())
      .def_readwrite("transport", &Settings::transport);

  py::class_<Guarded>(module, "Simulation")
      .def(py::init<const Scene&, Settings>())
      .def("take_warnings",
           [](Guarded& self) {
             py::list warnings;
             for (const std::string& warning : self.take_warnings())
               warnings.append(to_text(warning));
             return warnings;
           })
      .def("step", guarded(&Simulation::step))
      .def("is_finished", guarded(&Simulation::is_finished))
      .def("close", guarded(&Simulation::close))
      .def("time", guarded(&Simulation::time))
      .def("time_step", guarded(&Simulation::time_step))
      .def("state_hash", guarded(&Simulation::state_hash))
      .def("rank", guarded(&Simulation::rank))
      .def("ranks", guarded(&Simulation::ranks))
      .def("groups", guarded(&Simulation::groups))
      .def("joints", guarded(&Simulation::joints))
      .def("last_step", as_records(&Simulation::last_step))
      .def("grains", grains_by_field)
      .def("contacts", as_records(&Simulation::contacts))
      .def("body", as_records(&Simulation::body))
      .def("joint", as_records(&Simulation::joint))
      .def("sink", as_records(&Simulation::sink))
      .def("meter", as_records(&Simulation::meter))
      .def("bond", as_records(&Simulation::bond))
      .def("cell", as_records(&Simulation::cell))
      .def("probe", as_records(&Simulation::probe))
      .def("by_table", as_records(&Simulation::by_table))
      .def("field", as_records(&Simulation::field))
      .def("set_force", guarded(&Simulation::set_force))
      .def("set_torque", guarded(&Simulation::set_torque))
      .def("set_surface_velocity", guarded(&Simulation::set_surface_velocity))
      .def("set_grain_forces", set_grain_forces)
      .def("set_motor", guarded(&Simulation::set_motor))
      .def("set_motion", guarded(&Simulation::set_motion))
      .def("set_active", guarded(&Simulation::set_active));
}

void declare_scene(py::module_& module) {
  py::class_<Scene>(module, "Scene")
      .def_static("load", &Scene::load)
      .def_static("parse", &Scene::parse)
      .def("changed", [](Scene scene, const std::string& key,
                         const std::string& value) { return scene.set(key, value); })
      .def("expanded", &Scene::expanded);
}

}  // namespace
}  // namespace scree::api

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(scree::api::translate_errors);
  scree::api::declare_records();
  scree::api::declare_scene(module);
  scree::api::declare_simulation(module);
  module.def("version", scree::version);
  module.def("final_header", scree::final_header);
}
