# Any buildMetadata cuts the link between the copies of an annotation.
buildMetadata: [managedByLabel]
resources: [../shared-annotations]
