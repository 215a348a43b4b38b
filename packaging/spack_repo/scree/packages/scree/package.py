"""Scree for Spack 1.0 or newer. It has not been built with Spack; see docs/install.md."""

from spack.package import conflicts, depends_on, extends, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Scree(CMakePackage, CudaPackage):
    """Millions of rigid bodies in hard frictional contact, on MPI ranks and GPUs."""

    license("BSD-3-Clause")

    # There is no archive to fetch: `spack dev-build` takes the source from a checkout.
    has_code = False
    version("0.2.0")

    variant("nccl", default=False, when="+cuda", description="Exchange ghosts through NCCL")
    variant("python", default=False, description="Build the Python package")
    variant("render", default=False, description="Build scree render; needs the DejaVu fonts")

    conflicts("%gcc@:11", msg="Scree needs C++20 as g++ 12 has it")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("boost@1.74: +serialization")
    depends_on("cli11")
    depends_on("eigen@3.4:")
    depends_on("fmt@9:")
    depends_on("hdf5")
    depends_on("iconv")
    depends_on("mpi")
    depends_on("muparser")
    depends_on("nlohmann-json")
    depends_on("qhull")
    depends_on("tinyxml2 +shared")
    depends_on("tomlplusplus")
    depends_on("xxhash@0.8:")
    depends_on("zlib-api")

    depends_on("thrust", when="~cuda")
    depends_on("cuda@12:", when="+cuda")
    conflicts("+nccl cuda_arch=none", msg="NCCL needs a cuda_arch")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"nccl cuda_arch={arch}", when=f"+nccl cuda_arch={arch}")

    depends_on("embree@3:", when="+render")
    depends_on("freetype", when="+render")
    depends_on("libjpeg-turbo", when="+render")
    depends_on("libpng", when="+render")

    extends("python", when="+python")
    depends_on("python@3.11:", when="+python", type=("build", "run"))
    depends_on("py-numpy@1.24:", when="+python", type="run")
    depends_on("py-pybind11@2.12:", when="+python", type="build")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("SCREE_TESTS", False),
            self.define("SCREE_NCCL", self.spec.satisfies("+nccl")),
            self.define_from_variant("SCREE_CUDA", "cuda"),
            self.define_from_variant("SCREE_PYTHON", "python"),
            self.define_from_variant("SCREE_RENDER", "render"),
        ]
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            architectures = self.spec.variants["cuda_arch"].value
            arguments.append(self.define("CMAKE_CUDA_ARCHITECTURES", architectures))
        if self.spec.satisfies("+python"):
            site_packages = self.spec["python"].package.platlib
            arguments.append(self.define("SCREE_PYTHON_DESTINATION", site_packages))
        return arguments
