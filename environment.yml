name: bucle
channels:
  - conda-forge
dependencies:
  # V8 14.6 comes from this package's libnode.so; its npm installs the JavaScript packages.
  - nodejs=26.10.0
  # Toolchain
  - gxx_linux-64=15.3.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - mold=2.40.4
  - clang-tools=22.1.0
  # Libraries
  - libuv=1.52.1
  - libboost-headers=1.91.0
  - openssl=3.6.5
  - zlib=1.3.2
  - brotli=1.2.1
  - zstd=1.5.7
  - hdrhistogram-c=0.11.9
  - nlohmann_json=3.12.0
  # Tests
  - gtest=1.17.0
  - rapidcheck=2023.4.13
  - postgresql=18.6
  - redis-server=8.8.0
