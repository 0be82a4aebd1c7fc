package host

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/lolgrid/lolgrid/actors/lobby/server"
)

const (
	metricPrefix = "lolgrid_"
	webTimeout   = 5 * time.Second
)

type metrics struct {
	registry      *prometheus.Registry
	visits        prometheus.Counter
	refusals      *prometheus.CounterVec
	failedReplays prometheus.Counter
}

func newMetrics(h *Host) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix(metricPrefix, registry))
	gauge := func(name, help string, read func() int) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("connections", "Open connections to the lobby and to ssh.", h.limiter.connections.taken)
	gauge("visitors", "Running ssh sessions and tunnels.", h.visitorSlots.taken)
	registry.MustRegister(lobbyCollector(h.lobby))
	return &metrics{
		registry:      registry,
		visits:        add.NewCounter(prometheus.CounterOpts{Name: "visits_total", Help: "Ssh sessions and tunnels admitted."}),
		failedReplays: add.NewCounter(prometheus.CounterOpts{Name: "failed_replays_total", Help: "Replays that the database did not take."}),
		refusals: add.NewCounterVec(prometheus.CounterOpts{
			Name: "refusals_total", Help: "Connections, channels and visitors that were refused or ended.",
		}, []string{"reason"}),
	}
}

// lobbyCollector asks the lobby once for each scrape.
func lobbyCollector(lobby *server.Server) prometheus.CollectorFunc {
	return func(out chan<- prometheus.Metric) {
		report := func(name, help string, kind prometheus.ValueType, value int) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+name, help, nil, nil), kind, float64(value))
		}
		c := lobby.Census()
		report("players", "People in the lobby, watchers aside.", prometheus.GaugeValue, c.Players)
		report("watchers", "People who watch a room.", prometheus.GaugeValue, c.Watchers)
		report("bots", "Bots in the lobby.", prometheus.GaugeValue, c.Bots)
		report("rooms", "Open rooms.", prometheus.GaugeValue, c.Rooms)
		report("games", "Running games in rooms.", prometheus.GaugeValue, c.Games)
		report("unsaved_games", "Results that wait for the database.", prometheus.GaugeValue, c.Unsaved)
		report("cluster_links", "Other hosts that this one has a link to.", prometheus.GaugeValue, c.Hosts)
		report("cluster_proxies", "People of other hosts in this one's rooms.", prometheus.GaugeValue, c.Proxies)
		lapsed := 0
		if c.Lapsed {
			lapsed = 1
		}
		report("cluster_lease_lapsed", "1 while this host's lease has run out.", prometheus.GaugeValue, lapsed)
		report("games_finished_total", "Games in rooms that have ended.", prometheus.CounterValue, c.Finished)
		report("failed_saves_total", "Results that the database did not take.", prometheus.CounterValue, c.FailedSaves)
	}
}

func (m *metrics) refused(reason *closeReason) { m.refusals.WithLabelValues(reason.label).Inc() }

func (h *Host) newWebServer() *http.Server {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(h.metrics.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		if err := h.health(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return &http.Server{Handler: routes, ReadTimeout: webTimeout, WriteTimeout: 2 * webTimeout}
}

// health leaves out a shared database, whose outage would take every host out of a balancer at once.
func (h *Host) health(ctx context.Context) error {
	if h.closing.started() {
		return errClosing
	}
	if h.config.Database != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, webTimeout)
	defer cancel()
	return h.store.Ping(ctx)
}
