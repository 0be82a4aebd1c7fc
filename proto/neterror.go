package proto

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
)

// PlainError puts a network error in a few plain words, without the system calls and
// addresses that wrap it.
func PlainError(err error) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot look up %s", dns.Name)
	}
	switch op, wrapped := errors.AsType[*net.OpError](err); {
	case err == nil || errors.Is(err, io.EOF):
		return errors.New("it closed the connection")
	case os.IsTimeout(err):
		return errors.New("it does not answer")
	case wrapped:
		return op.Err
	}
	return err
}
