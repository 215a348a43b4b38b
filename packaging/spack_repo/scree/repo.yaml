repo:
  namespace: scree
  api: v2.0
