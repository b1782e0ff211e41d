resources: [base]
namespace: dev
