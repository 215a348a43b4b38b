#include "src/step/sleep/all_contacts.hpp"

namespace scree {

AllContacts::AllContacts(const RankContext& context, const Model& model,
                         const Interactions& interactions, const NamedBodies& named,
                         const ContactFinder& of_step, Migrants grains, double kick)
    : context_{context.device, context.ranks, context.clock},
      list_(context_, model, {}),
      finder_(context_, list_, {}) {
  wake_all(grains, kick);
  store_.admit(context.device, std::exchange(grains, {}));
  list_.list_in_place(interactions.on_device(), store_);
  finder_.update(interactions, named, store_);
  finder_.copy_named_impulses(of_step);
}

}  // namespace scree
