#include "src/fclib/hdf5.hpp"

#include <hdf5.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "kernels/failure.hpp"

namespace scree {
namespace {

void silence_the_library() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

hid_t open_for_reading(const std::filesystem::path& file) {
  silence_the_library();
  if (!std::ifstream(file))
    throw InputError(file.string(), "cannot be read: " + std::generic_category().message(errno));
  if (!std::filesystem::is_regular_file(file) || H5Fis_hdf5(file.c_str()) <= 0)
    throw InputError(file.string(), "is not an HDF5 file");
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);  // some clusters' file systems have no locks
  const hid_t id = H5Fopen(file.c_str(), H5F_ACC_RDONLY, access);
  if (id < 0) throw InputError(file.string(), "is an HDF5 file that is cut short or damaged");
  return id;
}

template <class Status>
Status checked(Status status) {
  if (status < 0) throw RunError("the HDF5 library could not make a file in memory");
  return status;
}

hid_t create_in_memory() {
  silence_the_library();
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, std::size_t{1} << 20U, false));
  // In the newer format that HDF5 2 chooses, groups hold the time at which they were made.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
  return checked(H5Fcreate("problem in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

hid_t list_of_length(hsize_t length) { return H5Screate_simple(1, &length, nullptr); }

}  // namespace

Hdf5Handle::~Hdf5Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Hdf5Reader::Hdf5Reader(const std::filesystem::path& file)
    : name_(file.string()), file_(open_for_reading(file)) {}

bool Hdf5Reader::has(const std::string& path) const {
  return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
}

void Hdf5Reader::refuse(const std::string& path, const std::string& cause) const {
  throw InputError(name_, path + ' ' + cause);
}

std::vector<double> Hdf5Reader::numbers(const std::string& path) const {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (!has(path.substr(0, end))) refuse(path.substr(0, end), "is missing");
  }
  const Hdf5Handle data(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  const Hdf5Handle type(H5Dget_type(data));
  const H5T_class_t kind = H5Tget_class(type);
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || H5Tget_size(type) > sizeof(long double))
    refuse(path, "does not hold numbers");
  const hssize_t count = H5Sget_simple_extent_npoints(Hdf5Handle(H5Dget_space(data)));
  // A small file can claim any length. No compression packs a thousand numbers into a byte.
  hsize_t bytes = 0;
  H5Fget_filesize(file_, &bytes);
  if (count < 0 || static_cast<hsize_t>(count) / 1000 > bytes)
    refuse(path, "claims more numbers than the file can hold");
  std::vector<double> values(count);
  if (count > 0 &&
      H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
    refuse(path, "is damaged, or compressed in a way that this HDF5 library lacks");
  return values;
}

Hdf5Writer::Hdf5Writer() : file_(create_in_memory()) {}

void Hdf5Writer::write(const std::string& path, std::int64_t type, std::int64_t space,
                       const void* data) const {
  const Hdf5Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);
  const Hdf5Handle set(
      checked(H5Dcreate2(file_, path.c_str(), type, space, links, creation, H5P_DEFAULT)));
  if (H5Sget_simple_extent_npoints(space) > 0)
    checked(H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

void Hdf5Writer::put(const std::string& path, std::span<const double> numbers) const {
  write(path, H5T_NATIVE_DOUBLE, Hdf5Handle(list_of_length(numbers.size())), numbers.data());
}

void Hdf5Writer::put(const std::string& path, std::span<const int> numbers) const {
  write(path, H5T_NATIVE_INT, Hdf5Handle(list_of_length(numbers.size())), numbers.data());
}

void Hdf5Writer::put_text(const std::string& path, const std::string& text) const {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, text.size() + 1);
  write(path, type, Hdf5Handle(H5Screate(H5S_SCALAR)), text.c_str());
}

std::string Hdf5Writer::bytes() const {
  checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
  std::string image(checked(H5Fget_file_image(file_, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file_, image.data(), image.size()));
  return image;
}

}  // namespace scree
