package network

import (
	"fmt"
	"net"
	"strconv"
	"strings"
)

// WithPort reads HOST or HOST:PORT as people type it, and returns HOST:PORT.
func WithPort(address string, defaultPort uint16) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), strconv.Itoa(int(defaultPort))
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 || host == "" || strings.ContainsAny(host, " /@") {
		return "", fmt.Errorf("%q is not an address: type HOST or HOST:PORT", address)
	}
	return net.JoinHostPort(host, port), nil
}
