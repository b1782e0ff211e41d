public: no
