resources: [app.yaml]
namespace: shop
