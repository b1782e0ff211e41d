configMapGenerator: [{name: db, envs: [db.env]}]
