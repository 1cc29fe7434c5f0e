# Builds with Microsoft's toolchains, and runs the link check and the tests.
name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.compiler }}-${{ matrix.generator }}${{ matrix.linkage }}
    runs-on: windows-2022
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        compiler: [msvc, clang-cl]
        generator: [ninja, nmake, vs]
        linkage: ["", "-dll"]
    env:
      PRESET: ${{ matrix.compiler }}-${{ matrix.generator }}${{ matrix.linkage }}
      # Visual Studio compiles CUDA with its own toolset only, and not with ClangCL.
      CUDA: ${{ matrix.compiler == 'clang-cl' && matrix.generator == 'vs' && 'OFF' || 'ON' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: Jimver/cuda-toolkit@v0.2.23
        if: env.CUDA == 'ON'
        with:
          cuda: 12.6.3
          method: network
          sub-packages: >-
            ["nvcc", "cudart", "thrust", "nvjitlink", "cublas", "cublas_dev", "cusparse",
            "cusparse_dev", "visual_studio_integration"]

      - name: Install the other dependencies
        run: |
          & "$env:VCPKG_INSTALLATION_ROOT/vcpkg" install --triplet x64-windows-static-md `
            cli11 gtest nlohmann-json zlib

      - name: Configure
        run: |
          $prefix = "$env:VCPKG_INSTALLATION_ROOT/installed/x64-windows-static-md"
          cmake --preset $env:PRESET "-DCMAKE_PREFIX_PATH=$prefix" "-DROWAN_CUDA=$env:CUDA" `
            "-DROWAN_CUDA_VENDOR=$env:CUDA" -DROWAN_OMP=ON -DROWAN_ZLIB=ON -DROWAN_TOOLS=ON `
            -DROWAN_TESTS=ON -DROWAN_LINK_CHECK=ON

      - name: Build
        run: cmake --build --preset $env:PRESET --parallel

      - name: Run the link check and the tests
        run: ctest --preset $env:PRESET
