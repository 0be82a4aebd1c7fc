// Package bench measures the lolgrid program from outside, as its players meet it:
// over ssh, over TCP and in a local terminal. It holds only benchmarks, which run on
// Linux and are described in docs/performance.md.
package bench
