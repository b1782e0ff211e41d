name: from-variable
