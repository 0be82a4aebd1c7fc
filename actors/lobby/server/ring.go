package server

import (
	"net"

	"github.com/lolgrid/lolgrid/actors/lobby"
)

// ring is what the host lends one game: routes for its berths, and gates.
type ring struct {
	routes map[*Berth]*lobby.Route
	gates  []*gate
}

func (s *Server) ring(game lobby.GameID) *ring {
	if s.rings[game] == nil {
		s.rings[game] = &ring{routes: map[*Berth]*lobby.Route{}}
	}
	return s.rings[game]
}

func (s *Server) route(route lobby.Route) {
	if berth := s.berths.find(route.Berth); berth != nil {
		berth.route.Store(&route)
		s.ring(route.Game).routes[berth] = &route
	}
}

// openGates returns a port for each door, or none if there are too few.
func (s *Server) openGates(order lobby.OpenGates) (ports []uint16) {
	ring := s.ring(order.Game)
	for _, door := range order.Doors {
		listener, err := s.listenInRange()
		if err != nil {
			s.config.Log.Warn("no ring port", "error", err)
			return nil
		}
		gate := s.openGate(listener, door, order.Callers)
		ring.gates, ports = append(ring.gates, gate), append(ports, gate.port())
	}
	return ports
}

// listenInRange goes round the ports, so that a caller from an old game does not reach a new one.
func (s *Server) listenInRange() (listener net.Listener, err error) {
	ports := s.config.RingPorts
	for range ports.Size() {
		s.lastPort = (s.lastPort + 1) % ports.Size()
		if listener, err = ports.Listen(s.ctx, s.lastPort); err == nil {
			break
		}
	}
	return listener, err
}

func (s *Server) release(game lobby.GameID) {
	ring := s.ring(game)
	for berth, route := range ring.routes {
		berth.route.CompareAndSwap(route, nil) // unless it has moved on to another game
	}
	for _, gate := range ring.gates {
		gate.close()
	}
	delete(s.rings, game)
}
