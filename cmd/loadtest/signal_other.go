//go:build !unix

package main

import "syscall"

// These only let the package build: main refuses to run here.
const freezeSignal, thawSignal = syscall.Signal(0), syscall.Signal(0)
