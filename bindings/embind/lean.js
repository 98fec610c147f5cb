// Replaces the parts of Embind's runtime that serve what never crosses here: text, `val`, smart
// pointers, overloads and promises. Every app would download them, and every call pass through them.
const unused = { function: () => {} };

const replacements = {
  // One invoker for all signatures. It converts only what is not a plain number, and lets the package
  // throw a failure that C++ has recorded.
  $craftInvokerFunction: {
    // The last two are for value objects, which use them without saying so.
    needs: ["$runDestructors", "$GenericWireTypeSize", "$readPointer"],
    function: (_name, [result, self, ...parameters], _class, invoker, target) => {
      const converted = [...parameters.keys()].filter((index) => !parameters[index].plain);
      const finish = (returned) => {
        const value = result.fromWireType(returned);
        Module.hooks.afterCall();
        return value;
      };
      // Arguments that are only passed on need no array, which would cost a fifth of a small call.
      if (converted.length === 0) {
        if (!self) return (...wires) => finish(invoker(target, ...wires));
        return function (...wires) {
          return finish(invoker(target, self.toWireType(null, this), ...wires));
        };
      }
      return function (...wires) {
        const destructors = [];
        for (const index of converted) {
          wires[index] = parameters[index].toWireType(destructors, wires[index]);
        }
        if (self) wires.unshift(self.toWireType(null, this));
        const returned = invoker(target, ...wires);
        runDestructors(destructors);
        return finish(returned);
      };
    },
  },

  $registerPlain: {
    needs: ["$registerType"],
    function: (type, fromWireType) =>
      registerType(type, { plain: true, fromWireType, toWireType: (_destructors, value) => value }),
  },
  _embind_register_bool: {
    needs: ["$registerPlain"],
    function: (type) => registerPlain(type, Boolean),
  },
  _embind_register_float: {
    needs: ["$registerPlain"],
    function: (type) => registerPlain(type, Number),
  },
  _embind_register_integer: {
    needs: ["$registerPlain"],
    function: (type, _name, _size, min) => registerPlain(type, min ? Number : (bits) => bits >>> 0),
  },
  // Going in, a type of base/wire.h is an address. Coming out, it is an array that C++ has just copied.
  _embind_register_user_type: {
    needs: ["$registerPlain"],
    function: (type) => registerPlain(type, () => Module.hooks.takeCopy()),
  },
  // A seed has 64 bits in C++, and is a safe integer in JavaScript.
  _embind_register_bigint: {
    needs: ["$registerType"],
    function: (type) =>
      registerType(type, {
        fromWireType: Number,
        toWireType: (_destructors, value) => BigInt(value),
      }),
  },

  // A handle is one owned pointer, of the class that the function declares.
  $RegisteredPointer: {
    needs: ["$upcastPointer"],
    function: function (_name, ownClass) {
      this.registeredClass = ownClass;
      function Handle(pointer) {
        this.pointer = pointer;
        this.ownClass = ownClass;
      }
      Handle.prototype = ownClass.instancePrototype;
      this.fromWireType = (pointer) => new Handle(pointer);
      this.toWireType = (_destructors, handle) => {
        if (!handle.pointer) throw new TypeError("The C++ object was deleted.");
        return upcastPointer(handle.pointer, handle.ownClass, ownClass);
      };
    },
  },
  $ClassHandle: {
    // biome-ignore lint/complexity/useArrowFunction: Embind extends its prototype.
    function: function () {},
    after: `ClassHandle.prototype.delete = function () {
      if (this.pointer) this.ownClass.rawDestructor(this.pointer);
      this.pointer = 0;
    }`,
  },

  $enumReadValueFromPointer: unused,
  $readPointer: unused,
  $makeLegalFunctionName: { function: (name) => name },
  $createNamedFunction: { function: (_name, body) => body },
  $getFunctionName: { function: (signature) => signature.split("(")[0] },
  $exposePublicSymbol: {
    function: (name, value) => {
      Module[name] = value;
    },
  },
  $replacePublicSymbol: {
    needs: ["$exposePublicSymbol"],
    function: (name, value) => exposePublicSymbol(name, value),
  },
  $getTypeName: { function: (type) => type },
  $throwUnboundTypeError: {
    needs: ["$throwBindingError"],
    function: (text) => throwBindingError(text),
  },
  $ensureOverloadTable: {
    needs: ["$throwBindingError"],
    function: (_owner, name) => throwBindingError(`${name} is registered twice`),
  },
  _embind_register_emval: unused,
  _embind_register_memory_view: unused,
  _embind_register_std_string: unused,
  _embind_register_std_wstring: unused,
};

// The run that generates the types has a runtime of its own.
for (const [name, part] of EMBIND_GEN_MODE ? [] : Object.entries(replacements)) {
  addToLibrary({
    [name]: part.function,
    [`${name}__deps`]: part.needs ?? [],
    [`${name}__postset`]: part.after ?? "",
  });
}
