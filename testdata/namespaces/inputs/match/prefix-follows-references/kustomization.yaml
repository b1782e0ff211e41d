resources: [base]
namespace: prod
namePrefix: x-
