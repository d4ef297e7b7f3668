package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/wordloom/wordloom/internal/display"
)

type metrics struct {
	handler   http.Handler
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

func newMetrics(s *server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "wordloom_requests_in_flight", Help: "Requests that are being answered."},
		func() float64 { return float64(s.inFlight.Load()) })
	for _, slot := range s.slots {
		slot.addMetrics(add)
	}
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "wordloom_requests_total", Help: "Requests, by address and status."},
			[]string{"path", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "wordloom_request_duration_seconds", Help: "The time to answer a request.", Buckets: prometheus.ExponentialBuckets(25e-6, 4, 11),
		}, []string{"path"}),
	}
}

func (s *slot) addMetrics(add promauto.Factory) {
	labels := prometheus.Labels{"model": display.Printable(s.name)}
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "wordloom_model_words", Help: "The keys of the model that is served.", ConstLabels: labels},
		func() float64 {
			m, release := s.acquire()
			defer release()
			return float64(m.Len())
		})
	add.NewCounterFunc(prometheus.CounterOpts{Name: "wordloom_model_swaps_total", Help: "New files that were taken.", ConstLabels: labels},
		func() float64 {
			taken, _ := s.live.Swaps()
			return float64(taken)
		})
	add.NewCounterFunc(prometheus.CounterOpts{Name: "wordloom_model_refusals_total", Help: "New files that were refused.", ConstLabels: labels},
		func() float64 {
			_, refused := s.live.Swaps()
			return float64(refused)
		})
}

func (m *metrics) count(path string, status int, took time.Duration) {
	m.requests.WithLabelValues(path, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(path).Observe(took.Seconds())
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	m.handler.ServeHTTP(w, r)
	return nil
}
