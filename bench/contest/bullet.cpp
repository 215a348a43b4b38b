// Runs a task of peers.py in Bullet, in single precision, which is its quicker build.
#include <btBulletDynamicsCommon.h>

#include <memory>

#include "task.hpp"

namespace {

/// Bullet's margins and thresholds suit bodies about one unit across.
constexpr double units_a_metre = 100;

btVector3 scaled(const Triple& a) { return btVector3(a[0], a[1], a[2]) * units_a_metre; }

class World {
 public:
  explicit World(const Task& task)
      : friction_(std::sqrt(task.friction)), configuration_(pools_for(task)) {
    btContactSolverInfo& solving = world_.getSolverInfo();
    solving.m_numIterations = task.iterations;
    solving.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    solving.m_warmstartingFactor = 1;

    for (const auto& [size, centre] : task.walls())
      add(std::make_unique<btBoxShape>(scaled(size) / 2), scaled(centre), 0);
    walls_ = bodies_.size();
    for (const auto& [position, radius] : task.bodies) {
      if (radius > 0) {
        add(std::make_unique<btSphereShape>(radius * units_a_metre), scaled(position),
            task.density * 4 / 3 * std::numbers::pi * radius * radius * radius);
      } else {
        add(std::make_unique<btBoxShape>(scaled(task.brick) / 2), scaled(position),
            task.density * task.brick[0] * task.brick[1] * task.brick[2]);
      }
    }
  }

  void step(double length, const Triple& gravity) {
    world_.setGravity(scaled(gravity));
    world_.stepSimulation(length, 0);
  }

  [[nodiscard]] std::vector<End> ends() const {
    std::vector<End> ends;
    for (std::size_t i = walls_; i < bodies_.size(); ++i) {
      const btVector3 x = bodies_[i]->getCenterOfMassPosition() / units_a_metre;
      const btVector3 v = bodies_[i]->getLinearVelocity() / units_a_metre;
      const btQuaternion q = bodies_[i]->getOrientation();
      ends.push_back({x.x(), x.y(), x.z(), q.w(), q.x(), q.y(), q.z(), v.x(), v.y(), v.z()});
    }
    return ends;
  }

 private:
  void add(std::unique_ptr<btCollisionShape> shape, const btVector3& position, double mass) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0) shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get(), inertia);
    info.m_startWorldTransform.setOrigin(position);
    info.m_friction = friction_;
    shapes_.push_back(std::move(shape));
    btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    world_.addRigidBody(&body);
  }

  static btDefaultCollisionConstructionInfo pools_for(const Task& task) {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = 7 * static_cast<int>(task.bodies.size());
    info.m_defaultMaxCollisionAlgorithmPoolSize = info.m_defaultMaxPersistentManifoldPoolSize;
    return info;
  }

  double friction_;  ///< of a body: Bullet multiplies those of the two
  std::size_t walls_ = 0;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  const Task task(words[1]);
  World world(task);
  task.run([&](const Triple& gravity) { world.step(task.step, gravity); });
  write_ends(words[2], world.ends());
  std::fflush(stdout);
  std::quick_exit(0);  // taking a large world apart is quadratic
}
