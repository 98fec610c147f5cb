// The JavaScript that C++ calls, in Emscripten's library format.
addToLibrary({
  // Emscripten also runs the module to generate types, and then there are no hooks.
  coverset_binds_on_demand: () => "hooks" in Module,
  coverset_free_cache: () => Module.hooks.onShortOfMemory(),
  coverset_archive: (method, key, first, second, failed) =>
    Module.hooks.onArchive(method, key, first, second, failed),
  coverset_copy_out: (data, length, element) => Module.hooks.copyOut(data, length, element),
});

if (!EMBIND_GEN_MODE) {
  addToLibrary({
    // Our own types cross as plain numbers, where Embind would keep a handle for each.
    _embind_register_user_type__deps: ["$registerType"],
    _embind_register_user_type: (type) =>
      registerType(type, {
        fromWireType: () => Module.hooks.takeCopy(),
        toWireType: (_destructors, address) => address,
        destructorFunction: null,
      }),
    // A seed has 64 bits in C++, and is a safe integer in JavaScript.
    _embind_register_bigint__deps: ["$registerType"],
    _embind_register_bigint: (type) =>
      registerType(type, {
        fromWireType: Number,
        toWireType: (_destructors, value) => BigInt(value),
        destructorFunction: null,
      }),
    // No text or memory view crosses, so users need not download the code for them.
    _embind_register_std_string__deps: [],
    _embind_register_std_string: () => {},
    _embind_register_std_wstring__deps: [],
    _embind_register_std_wstring: () => {},
    _embind_register_memory_view__deps: [],
    _embind_register_memory_view: () => {},
  });
}
