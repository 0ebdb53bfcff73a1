#pragma once

// The part of V8 that nearly every binding needs. Include the rarer headers where they are used.
#include <v8-array-buffer.h>
#include <v8-container.h>
#include <v8-context.h>
#include <v8-exception.h>
#include <v8-function.h>
#include <v8-isolate.h>
#include <v8-persistent-handle.h>
#include <v8-primitive.h>
#include <v8-snapshot.h>
#include <v8-typed-array.h>

namespace bucle {

template <typename T>
using Local = v8::Local<T>;
using Value = v8::Local<v8::Value>;
// Empty when JavaScript has thrown.
using MaybeValue = v8::MaybeLocal<v8::Value>;

}  // namespace bucle
