// The JavaScript that C++ calls, in Emscripten's library format.
addToLibrary({
  // Emscripten also runs the module to generate types, and then there are no hooks.
  coverset_binds_on_demand: () => "hooks" in Module,
  coverset_free_cache: () => Module.hooks.onShortOfMemory(),
  coverset_progress: (done) => Module.hooks.onProgress(done),
  coverset_archive: (method, key, first, second, failed) =>
    Module.hooks.onArchive(method, key, first, second, failed),
  coverset_copy_out: (data, length, element) => Module.hooks.copyOut(data, length, element),
});
