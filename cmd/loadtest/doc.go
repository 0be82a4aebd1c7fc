// Loadtest measures lolgrid binaries from outside, as players meet them: over ssh,
// by lolgrid ssh, over TCP and in a local terminal. It reads /proc, so it runs only on Linux.
//
// Usage:
//
//	go build ./cmd/lolgrid
//	go run ./cmd/loadtest [flags] ./lolgrid [OTHER-BINARY...]
//
// Each test starts a host of its own on loopback, with an empty data folder and raised
// limits. Tests over ssh first measure a bare Wish echo server under as many players,
// and give ratios to it. Results are in Go's benchmark format, so benchstat can compare
// the binaries: benchstat -col /binary FILE.
//
// The tests that play over ssh are in mix.go, and all that loadtest knows of the
// screens is in terminal.go and mix.go. The tests in tunnel.go run the client's own
// code without a screen. The cluster tests need PostgreSQL and HAProxy: see docs/cluster.md.
package main
