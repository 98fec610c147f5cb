// Embind's runtime, cut down to what crosses here: numbers, enums, value objects and owned pointers.
// Every app would download the rest, and every call pass through it. A function looks up its types
// when it is first called, so the order of registration matters only for a base class.
//
// A type is { from(wire), to(value, cleanUps) }, and one that is a plain number going in has no `to`.
const helpers = {
  $types: "new Map()",
  $textAt: (address) =>
    String.fromCharCode(...HEAPU8.subarray(address, HEAPU8.indexOf(0, address))),
  $nameAt: (address) => textAt(address).split("(")[0],
  $pointed: (slot) => wasmTable.get(slot),
  $toWire: (type, value, cleanUps) => (type.to ? type.to(value, cleanUps) : value),

  // It lets the package throw a failure that C++ has recorded.
  $makeCall: ([result, ...parameters], isMethod, call) => {
    const finish = (returned) => {
      Module.hooks.afterCall();
      const value = result.from(returned);
      // Reading a record may have grown the memory.
      if (result.fields) Module.hooks.afterCall();
      return value;
    };
    const self = isMethod && parameters.shift();
    // Arguments that are only passed on need no array, which would cost a fifth of a small call.
    if (!parameters.some((type) => type.to)) {
      if (!self) return (...wires) => finish(call(...wires));
      return function (...wires) {
        return finish(call(self.to(this), ...wires));
      };
    }
    return function (...wires) {
      const cleanUps = [];
      for (let at = 0; at < parameters.length; at++) {
        wires[at] = toWire(parameters[at], wires[at], cleanUps);
      }
      if (self) wires.unshift(self.to(this));
      const returned = call(...wires);
      while (cleanUps.length > 0) cleanUps.pop()(cleanUps.pop());
      return finish(returned);
    };
  },
  $define: (owner, signature, count, typeList, slot, isMethod) => {
    const name = nameAt(signature);
    owner[name] = function (...values) {
      const ids = HEAPU32.subarray(typeList >> 2, (typeList >> 2) + count);
      const signature = Array.from(ids, (id) => types.get(id));
      owner[name] = makeCall(signature, isMethod, pointed(slot));
      return owner[name].apply(this, values);
    };
  },

  // A value object or a value array, which crosses as a C++ copy.
  $defineRecord: (id, construct, destroy, Kind) => {
    const [make, free, fields] = [pointed(construct), pointed(destroy), []];
    types.set(id, {
      fields,
      from(address) {
        const value = new Kind();
        for (const { key, type, get, getter } of fields) {
          value[key] = types.get(type).from(get(getter, address));
        }
        free(address);
        return value;
      },
      to(value, cleanUps) {
        const address = make();
        cleanUps.push(address, free);
        for (const { key, type, set, setter } of fields) {
          set(setter, address, toWire(types.get(type), value[key], cleanUps));
        }
        return address;
      },
    });
  },
  $addField: (id, name, type, _getSignature, get, getter, _setType, _setSignature, set, setter) => {
    const { fields } = types.get(id);
    const key = name ? textAt(name) : fields.length;
    fields.push({ key, type, get: pointed(get), getter, set: pointed(set), setter });
  },
};

const registrations = {
  void: (id) => types.set(id, { from() {} }),
  bool: (id) => types.set(id, { from: Boolean }),
  float: (id) => types.set(id, { from: Number }),
  integer: (id, _name, _size, min) => types.set(id, { from: min ? Number : (bits) => bits >>> 0 }),
  // A seed has 64 bits in C++, and is a safe integer in JavaScript.
  bigint: (id) => types.set(id, { from: Number, to: BigInt }),
  // Going in, a type of base/wire.h is an address. Coming out, it is an array that C++ has just copied.
  user_type: (id) => types.set(id, { from: () => Module.hooks.takeCopy() }),

  enum: (id, name) => {
    const [byName, byValue] = [{}, []];
    Module[textAt(name)] = byName;
    types.set(id, { byName, byValue, from: (value) => byValue[value], to: ({ value }) => value });
  },
  enum_value: (id, name, value) => {
    const { byName, byValue } = types.get(id);
    byValue[value] = { value };
    byName[textAt(name)] = byValue[value];
  },

  value_array: (id, _name, _a, construct, _b, destroy) =>
    defineRecord(id, construct, destroy, Array),
  value_array_element: (id, ...accessors) => addField(id, 0, ...accessors),
  value_object: (id, _name, _a, construct, _b, destroy) =>
    defineRecord(id, construct, destroy, Object),
  value_object_field: (...accessors) => addField(...accessors),

  // A handle is one owned pointer, of the class that the function declares.
  class: (id, pointerId, _constId, baseId, _a, _b, _c, upcast, _d, _e, name, _f, destroy) => {
    const base = types.get(baseId);
    function Handle(pointer) {
      this.pointer = pointer;
      this.type = type;
    }
    Handle.prototype = Object.create(base?.methods ?? null);
    Handle.prototype.delete = function () {
      if (this.pointer) type.free(this.pointer);
      this.pointer = 0;
    };
    const type = {
      base,
      upcast: pointed(upcast),
      free: pointed(destroy),
      methods: Handle.prototype,
      factories: {},
      from: (pointer) => new Handle(pointer),
      to({ pointer, type: own }) {
        if (!pointer) throw new TypeError("The C++ object was deleted.");
        for (; own !== type; own = own.base) pointer = own.upcast(pointer);
        return pointer;
      },
    };
    types.set(id, type).set(pointerId, type);
    Module[textAt(name)] = type.factories;
  },
  class_function: (id, name, count, typeList, _signature, slot) =>
    define(types.get(id).methods, name, count, typeList, slot, true),
  class_class_function: (id, name, count, typeList, _signature, slot) =>
    define(types.get(id).factories, name, count, typeList, slot),
  function: (name, count, typeList, _signature, slot) =>
    define(Module, name, count, typeList, slot),
  constant: (name, _type, value) => {
    Module[textAt(name)] = value;
  },
};

const unused = [
  "finalize_value_array",
  "finalize_value_object",
  "register_emval",
  "register_memory_view",
  "register_std_string",
  "register_std_wstring",
];

const library = [
  ...Object.entries(helpers),
  ...Object.entries(registrations).map(([name, part]) => [`_embind_register_${name}`, part]),
  ...unused.map((name) => [`_embind_${name}`, () => {}]),
];

// The run that generates the types has a runtime of its own.
for (const [name, part] of EMBIND_GEN_MODE ? [] : library) {
  const needs = name in helpers ? [] : [...Object.keys(helpers), "$wasmTable"];
  addToLibrary({ [name]: part, [`${name}__deps`]: needs, [`${name}__postset`]: "" });
}
