public: false
