// Runs a task of peers.py in Chrono's nonsmooth system.
#include <chrono/collision/bullet/BulletCollision/BroadphaseCollision/cbtDbvtBroadphase.h>
#include <chrono/physics/ChBodyEasy.h>
#include <chrono/physics/ChSystemNSC.h>
#include <chrono/solver/ChIterativeSolverVI.h>

#include "task.hpp"

namespace {

using Body = std::shared_ptr<chrono::ChBody>;
using Material = std::shared_ptr<chrono::ChContactMaterialNSC>;

chrono::ChVector3d vector_of(const Triple& a) { return {a[0], a[1], a[2]}; }

Body box(const Triple& size, double density, const Material& material) {
  return chrono_types::make_shared<chrono::ChBodyEasyBox>(size[0], size[1], size[2], density, false,
                                                          true, material);
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const Task task(words[1]);
  const double size = task.bodies[0].radius > 0 ? task.bodies[0].radius : task.brick[2];
  // By this its broad phase widens every box: 5 cm unless it is lowered.
  gDbvtMargin = static_cast<float>(0.02 * size);

  chrono::ChSystemNSC system;
  system.SetCollisionSystemType(chrono::ChCollisionSystem::Type::BULLET);
  // Only now: making a system sets these back to centimetres.
  chrono::ChCollisionModel::SetDefaultSuggestedEnvelope(0.02 * size);
  chrono::ChCollisionModel::SetDefaultSuggestedMargin(0.02 * size);
  system.SetNumThreads(task.threads, task.threads, task.threads);
  system.SetMaxPenetrationRecoverySpeed(0.01);  // faster recovery leaves more overlap
  using Solver = chrono::ChSolver::Type;
  system.SetSolverType(task.bodies[0].radius > 0 ? Solver::BARZILAIBORWEIN : Solver::PSOR);
  system.GetSolver()->AsIterative()->SetMaxIterations(task.iterations);
  system.GetSolver()->AsIterative()->EnableWarmStart(true);

  const auto material = chrono_types::make_shared<chrono::ChContactMaterialNSC>();
  material->SetFriction(static_cast<float>(task.friction));
  for (const auto& [size_of_wall, centre] : task.walls()) {
    const Body wall = box(size_of_wall, 1, material);
    wall->SetPos(vector_of(centre));
    wall->SetFixed(true);
    system.AddBody(wall);
  }
  std::vector<Body> bodies;
  for (const auto& [position, radius] : task.bodies) {
    bodies.push_back(radius > 0 ? chrono_types::make_shared<chrono::ChBodyEasySphere>(
                                      radius, task.density, false, true, material)
                                : box(task.brick, task.density, material));
    bodies.back()->SetPos(vector_of(position));
    system.AddBody(bodies.back());
  }
  system.GetCollisionSystem()->Initialize();

  task.run([&](const Triple& gravity) {
    system.SetGravitationalAcceleration(vector_of(gravity));
    system.DoStepDynamics(task.step);
  });

  std::vector<End> ends;
  for (const Body& body : bodies) {
    const chrono::ChVector3d x = body->GetPos();
    const chrono::ChVector3d v = body->GetPosDt();
    const chrono::ChQuaterniond q = body->GetRot();
    ends.push_back({x.x(), x.y(), x.z(), q.e0(), q.e1(), q.e2(), q.e3(), v.x(), v.y(), v.z()});
  }
  write_ends(words[2], ends);
  std::fflush(stdout);
  std::quick_exit(0);  // taking a large system apart is quadratic
}
