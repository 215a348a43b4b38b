// Solves one frictional contact problem with Siconos, for siconos.py, and prints the seconds.
//
// Usage: siconos_solve PROBLEM SOLUTION SOLVER blocks|columns ERROR
// Both files are raw doubles. The problem is: contacts, entries, mu, q, and W's row, column, value.
#include <CSparseMatrix.h>
#include <FrictionContactProblem.h>
#include <NonSmoothDrivers.h>
#include <NumericsMatrix.h>
#include <SolverOptions.h>
#include <SparseBlockMatrix.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace {

std::vector<double> read_doubles(std::istream& file, std::size_t count) {
  std::vector<double> numbers(count);
  file.read(reinterpret_cast<char*>(numbers.data()),
            static_cast<std::streamsize>(count * sizeof(double)));
  return numbers;
}

NumericsMatrix* matrix_of(const std::vector<double>& entries, int size, bool in_blocks) {
  NumericsMatrix* matrix = NM_create(NM_SPARSE, size, size);
  NM_triplet_alloc(matrix, static_cast<long>(entries.size() / 3));
  for (std::size_t k = 0; k < entries.size(); k += 3)
    CSparseMatrix_entry(NM_triplet(matrix), static_cast<long>(entries[k]),
                        static_cast<long>(entries[k + 1]), entries[k + 2]);
  CSparseMatrix* columns = NM_csc(matrix);
  if (!in_blocks) return matrix;
  NumericsMatrix* blocks = NM_create(NM_SPARSE_BLOCK, size, size);
  SBM_from_csparse(3, columns, blocks->matrix1);
  return blocks;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 2;
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<double> counts = read_doubles(file, 2);
  const auto contacts = static_cast<int>(counts[0]);
  const int size = 3 * contacts;
  std::vector<double> friction = read_doubles(file, contacts);
  std::vector<double> free_velocity = read_doubles(file, size);
  const std::vector<double> entries = read_doubles(file, 3 * static_cast<std::size_t>(counts[1]));
  if (!file) return 2;

  FrictionContactProblem problem{3, contacts,
                                 matrix_of(entries, size, argv[4] == std::string("blocks")),
                                 free_velocity.data(), friction.data()};
  SolverOptions* options = solver_options_create(std::stoi(argv[3]));
  options->dparam[SICONOS_DPARAM_TOL] = std::stod(argv[5]);
  options->iparam[SICONOS_IPARAM_MAX_ITER] = 10'000'000;
  std::vector<double> impulses(size);
  std::vector<double> velocities(size);
  const auto began = std::chrono::steady_clock::now();
  fc3d_driver(&problem, impulses.data(), velocities.data(), options);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  std::ofstream(argv[2], std::ios::binary)
      .write(reinterpret_cast<const char*>(impulses.data()),
             static_cast<std::streamsize>(size * sizeof(double)));
  std::printf("\n%g\n", seconds.count());
}
