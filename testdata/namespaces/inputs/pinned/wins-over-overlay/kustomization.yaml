resources: [base]
namespace: prod
