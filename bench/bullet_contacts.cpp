// Lists the contacts of spheres with Bullet, in the columns of `scree contacts`. bullet.py builds
// it.
//
// Usage: bullet_contacts SPHERES.csv CONTACTS.csv, where the first has the columns x,y,z,r, all
// positive.
#include <btBulletCollisionCommon.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <string>
#include <vector>

namespace {

struct Ball {
  btSphereShape shape;
  btCollisionObject object;

  Ball(int id, const btVector3& centre, double radius) : shape(radius) {
    object.setCollisionShape(&shape);
    object.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), centre));
    object.setCollisionFlags(0);  // Bullet does not test one static object against another
    object.setUserIndex(id);
  }

  [[nodiscard]] const btVector3& centre() const { return object.getWorldTransform().getOrigin(); }
};

[[noreturn]] void fail(const std::string& cause) {
  std::fprintf(stderr, "bullet_contacts: %s\n", cause.c_str());
  std::exit(2);
}

std::deque<Ball> read_balls(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || line != "x,y,z,r") fail(path + " does not begin with x,y,z,r");
  std::deque<Ball> balls;
  while (std::getline(file, line)) {
    std::array<double, 4> cells{};
    const char* cell = line.data();
    const char* end = cell + line.size();
    for (double& value : cells) {
      const std::from_chars_result read = std::from_chars(cell, end, value);
      if (read.ec != std::errc{}) fail(path + " has a row that is not four numbers: " + line);
      cell = read.ptr + (read.ptr == end ? 0 : 1);
    }
    balls.emplace_back(balls.size(), btVector3(cells[0], cells[1], cells[2]), cells[3]);
  }
  return balls;
}

/// Bullet builds its tree faster if neighbours come one after another.
auto along_z_curve(std::deque<Ball>& balls) {
  constexpr unsigned bits = 10;
  double side = 0;
  for (const Ball& ball : balls) side = std::max(side, ball.centre()[ball.centre().maxAxis()]);
  std::vector<std::pair<unsigned, btCollisionObject*>> order;
  for (Ball& ball : balls) {
    unsigned key = 0;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto cell = static_cast<unsigned>(ball.centre()[axis] / side * ((1U << bits) - 1));
      for (unsigned bit = 0; bit < bits; ++bit) key |= (cell >> bit & 1U) << (3 * bit + axis);
    }
    order.emplace_back(key, &ball.object);
  }
  std::sort(order.begin(), order.end());
  return order;
}

template <class... Numbers>
void write_row(std::ofstream& file, Numbers... numbers) {
  std::array<char, 32 * sizeof...(numbers)> row;
  char* end = row.data();
  ((end = std::to_chars(end, end + 31, numbers).ptr, *end++ = ','), ...);
  end[-1] = '\n';
  file.write(row.data(), end - row.data());
}

/// The rows are left in Bullet's order.
void write_contacts(const std::string& path, btDispatcher& dispatcher) {
  std::ofstream file(path);
  file << "a,b,gap,nx,ny,nz,x,y,z\n";
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    if (manifold.getNumContacts() == 0) continue;
    const btManifoldPoint& contact = manifold.getContactPoint(0);
    const int a = manifold.getBody0()->getUserIndex();
    const int b = manifold.getBody1()->getUserIndex();
    const btVector3 normal = contact.m_normalWorldOnB * (a < b ? -1 : 1);
    const btVector3 point = (contact.m_positionWorldOnA + contact.m_positionWorldOnB) / 2;
    write_row(file, std::min(a, b), std::max(a, b), contact.getDistance(), normal.x(), normal.y(),
              normal.z(), point.x(), point.y(), point.z());
  }
  if (!file.flush()) fail("cannot write " + path);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) fail("give the file of spheres, and the file to write");
  std::deque<Ball> balls = read_balls(argv[1]);

  const auto began = std::chrono::steady_clock::now();
  btDefaultCollisionConstructionInfo pools;
  // Bullet counts a pool's bytes in an int. What does not fit, it allocates one by one.
  const std::size_t most_manifolds = INT_MAX / sizeof(btPersistentManifold);
  pools.m_defaultMaxPersistentManifoldPoolSize =
      static_cast<int>(std::min(balls.size(), most_manifolds));
  pools.m_defaultMaxCollisionAlgorithmPoolSize = static_cast<int>(balls.size());
  btDefaultCollisionConfiguration configuration(pools);
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase tree;
  btCollisionWorld world(&dispatcher, &tree, &configuration);

  // One pass of the tree against itself, and no upkeep for later steps that never come.
  tree.m_deferedcollide = true;
  tree.m_dupdates = tree.m_fupdates = tree.m_cupdates = tree.m_newpairs = 0;
  for (const auto& [key, object] : along_z_curve(balls)) world.addCollisionObject(object);
  // performDiscreteCollisionDetection would first widen every box by 20 mm.
  world.computeOverlappingPairs();
  dispatcher.dispatchAllCollisionPairs(world.getPairCache(), world.getDispatchInfo(), &dispatcher);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

  write_contacts(argv[2], dispatcher);
  std::printf("Detection took %.3f s\n", taken.count());
  // Taking the world apart would only add to Bullet's time.
  std::fflush(stdout);
  std::_Exit(0);
}
