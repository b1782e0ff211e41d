public: true
