//go:build !linux

package main

import "context"

// keepBallast does nothing, because other systems may charge for memory that is never written.
func keepBallast(context.Context) {}
