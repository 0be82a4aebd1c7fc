package relay

import (
	"fmt"
	"strconv"
	"strings"
)

// PortRange is the ports from First to Last. The zero range is any free port.
type PortRange struct{ First, Last uint16 }

// DefaultRingPorts follows the lobby's own port.
var DefaultRingPorts = PortRange{4242, 4497}

// MarshalText writes the range as FIRST-LAST.
func (r PortRange) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d-%d", r.First, r.Last), nil
}

// UnmarshalText reads FIRST-LAST, or a single port.
func (r *PortRange) UnmarshalText(text []byte) error {
	from, to, isRange := strings.Cut(string(text), "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.ParseUint(from, 10, 16)
	last, errLast := strconv.ParseUint(to, 10, 16)
	if errFirst != nil || errLast != nil || first == 0 || first > last {
		return fmt.Errorf("%q is not a range of ports, such as 4242-4497", text)
	}
	*r = PortRange{uint16(first), uint16(last)}
	return nil
}

func (r PortRange) size() int { return max(int(r.Last)-int(r.First), 0) + 1 }
