resources: [app.yaml]
namespace: prod
