#include "src/render/trace/ray_scene.hpp"

#if SCREE_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <algorithm>
#include <string>

#include "kernels/failure.hpp"

namespace scree::render {
namespace {

void check_embree(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw RunError("Embree fails with error " + std::to_string(error));
}

// One thread builds each BVH. With more, the order of its nodes may vary, and with it which of two
// surfaces at the same distance is seen.
RTCDevice embree() {
  static const std::shared_ptr<RTCDeviceTy> device = [] {
    RTCDevice made = rtcNewDevice("threads=1");
    if (made == nullptr) check_embree(nullptr);
    return std::shared_ptr<RTCDeviceTy>(made, rtcReleaseDevice);
  }();
  return device.get();
}

template <class Item>
std::span<Item> new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                           std::size_t count) {
  void* items = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), count);
  check_embree(embree());
  return {static_cast<Item*>(items), count};
}

RTCGeometry geometry_of(RTCGeometryType type, std::span<const RaySphere> spheres) {
  RTCGeometry geometry = rtcNewGeometry(embree(), type);
  const auto copies =
      new_buffer<RaySphere>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, spheres.size());
  std::ranges::copy(spheres, copies.begin());
  return geometry;
}

Index attach(RTCScene scene, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  const Index number = rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
  return number;
}

RTCRay embree_ray(const Ray& ray) {
  const auto& [origin, direction, from, to] = ray;
  return {origin.x, origin.y, origin.z, from, direction.x, direction.y, direction.z, 0, to, ~0U};
}

/// Calls one of Embree's queries with the arguments of its version.
template <auto query, class Question>
void ask(RTCScene scene, Question& question) {
#if SCREE_EMBREE == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  query(scene, &context, &question);
#else
  query(scene, &question, nullptr);
#endif
}

}  // namespace

RayScene::RayScene() : scene_(rtcNewScene(embree()), rtcReleaseScene) {}

Index RayScene::add_spheres(std::span<const RaySphere> spheres) {
  return attach(scene_.get(), geometry_of(RTC_GEOMETRY_TYPE_SPHERE_POINT, spheres));
}

Index RayScene::add_capsules(std::span<const RaySphere> ends) {
  RTCGeometry geometry = geometry_of(RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE, ends);
  const auto firsts =
      new_buffer<Index>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT, ends.size() / 2);
  for (Index i = 0; i < firsts.size(); ++i) firsts[i] = 2 * i;
  return attach(scene_.get(), geometry);
}

Index RayScene::add_facets(std::span<const Facet> facets) {
  RTCGeometry geometry = rtcNewGeometry(embree(), RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto points =
      new_buffer<Vec3f>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3 * facets.size());
  const auto triangles = new_buffer<std::array<Index, 3>>(geometry, RTC_BUFFER_TYPE_INDEX,
                                                          RTC_FORMAT_UINT3, facets.size());
  for (Index i = 0; i < points.size(); ++i) {
    points[i] = facets[i / 3].corners[i % 3];
    triangles[i / 3][i % 3] = i;
  }
  return attach(scene_.get(), geometry);
}

Index RayScene::add_instance(const RayScene& original, const Transform& transform) {
  RTCGeometry geometry = rtcNewGeometry(embree(), RTC_GEOMETRY_TYPE_INSTANCE);
  check_embree(embree());
  rtcSetGeometryInstancedScene(geometry, original.scene_.get());
  rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, transform.data());
  return attach(scene_.get(), geometry);
}

void RayScene::finish() {
  rtcCommitScene(scene_.get());
  check_embree(embree());
}

std::optional<RayHit> RayScene::first_hit(const Ray& ray) const {
  RTCRayHit question{embree_ray(ray)};
  RTCHit& hit = question.hit;
  hit.geomID = hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  ask<rtcIntersect1>(scene_.get(), question);
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  static_assert(RTC_INVALID_GEOMETRY_ID == no_index);
  return RayHit{question.ray.tfar,
                {hit.Ng_x, hit.Ng_y, hit.Ng_z},
                hit.instID[0],
                hit.geomID,
                hit.primID,
                hit.u,
                hit.v};
}

bool RayScene::blocks(const Ray& ray) const {
  RTCRay question = embree_ray(ray);
  ask<rtcOccluded1>(scene_.get(), question);
  return question.tfar < 0;
}

}  // namespace scree::render
