package supervisor

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/gonode/gonode/phases"
	"github.com/gonode/gonode/threadpool"
)

// unhealthyAfter is how long every loop must be blocked for /healthz to fail.
const unhealthyAfter = 30 * time.Second

func (s *supervisor) serveMetrics() (*http.Server, error) {
	listener, err := net.Listen("tcp", s.Metrics)
	if err != nil {
		return nil, fmt.Errorf("serving metrics: %w", err)
	}
	probe := func(passes func() bool, failure string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			passed := false
			if s.call(func() { passed = passes() }) && passed {
				fmt.Fprintln(w, "ok")
			} else {
				http.Error(w, failure, http.StatusServiceUnavailable)
			}
		}
	}
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", probe(func() bool { return !s.stuck(unhealthyAfter) }, "every loop is blocked"))
	routes.Handle("GET /readyz", probe(s.ready, "not ready"))
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		var page exposition
		s.call(func() { s.describe(&page) })
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = page.WriteTo(w) // The scraper may have gone.
	})

	server := &http.Server{Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends when the server is closed.
	s.log("metrics on http://%s/metrics", listener.Addr())
	return server, nil
}

// An exposition is a page in Prometheus's text format. No label comes from outside,
// so nothing needs escaping.
type exposition struct {
	bytes.Buffer
	name string
}

func (e *exposition) family(name, kind, help string) {
	e.name = "gonode_" + name
	fmt.Fprintf(e, "# HELP %s %s\n# TYPE %s %s\n", e.name, help, e.name, kind)
}

// sample adds a line to the family. Suffix is whatever follows the name, labels included.
func (e *exposition) sample(suffix string, value float64) {
	fmt.Fprintf(e, "%s%s %s\n", e.name, suffix, strconv.FormatFloat(value, 'f', -1, 64))
}

func (e *exposition) gauge(name, help string, value float64) {
	e.family(name, "gauge", help)
	e.sample("", value)
}

func (slot *slot) labels(more string) string { return fmt.Sprintf(`{loop="%d"%s}`, slot.index, more) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func (s *supervisor) describe(e *exposition) {
	var members []*member
	e.family("loop_up", "gauge", "Whether the loop has started and is not draining.")
	for _, slot := range s.slots {
		e.sample(slot.labels(""), indicator(slot.current != nil && slot.current.isReady()))
		if m := slot.current; m != nil {
			m.times.update(m.meter)
			members = append(members, m)
		}
	}
	e.family("loop_restarts_total", "counter", "Restarts after a crash.")
	for _, slot := range s.slots {
		e.sample(slot.labels(""), float64(slot.restarts))
	}
	describeLoops(e, members)
	describeTurns(e, members)

	e.family("reloads_total", "counter", "Reloads, by result.")
	e.sample(`{result="success"}`, float64(s.reloads.succeeded))
	e.sample(`{result="failure"}`, float64(s.reloads.failed))
	leaving := 0.0
	for m := range s.members {
		leaving += indicator(m.state == draining)
	}
	e.gauge("draining_loops", "Loops that are finishing their last requests.", leaving)

	pool := threadpool.Shared()
	e.gauge("pool_queue_length", "Jobs that are waiting for a worker of the thread pool.", float64(pool.Queued()))
	e.gauge("pool_size", "The most jobs that the thread pool runs at once.", float64(pool.Size()))
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	e.gauge("heap_live_bytes", "The heap of all loops that survived the last collection.", float64(heap[0].Value.Uint64()))
}

func describeLoops(e *exposition, members []*member) {
	e.family("loop_phase_seconds_total", "counter", "Time spent running each phase.")
	for _, m := range members {
		for phase, spent := range m.times[:asleep] {
			e.sample(m.slot.labels(fmt.Sprintf(`,phase="%v"`, phases.Phase(phase))), spent.Seconds())
		}
	}
	each := func(name, kind, help string, value func(*member) float64) {
		e.family(name, kind, help)
		for _, m := range members {
			e.sample(m.slot.labels(""), value(m))
		}
	}
	each("loop_busy_seconds_total", "counter", "Time spent in all phases.",
		func(m *member) float64 { return m.times.busy().Seconds() })
	each("loop_idle_seconds_total", "counter", "Time spent waiting for events.",
		func(m *member) float64 { return m.times[asleep].Seconds() })
	each("loop_utilization_ratio", "gauge", "The share of its life that the loop has been busy.",
		func(m *member) float64 {
			return float64(m.times.busy()) / float64(max(m.times.busy()+m.times[asleep], 1))
		})
	each("loop_lag_seconds", "gauge", "How long the loop has now gone without looking for events.",
		func(m *member) float64 { return m.meter.lag().Seconds() })
	each("loop_active_handles", "gauge", "Handles that are waiting for events.",
		func(m *member) float64 { return float64(m.meter.handles.Load()) })
	each("loop_pool_jobs", "gauge", "The loop's jobs that are queued or running on the thread pool.",
		func(m *member) float64 { return float64(m.meter.jobs.Load()) })
}

func describeTurns(e *exposition, members []*member) {
	e.family("loop_turn_seconds", "histogram", "Time between one wait for events and the next.")
	for _, m := range members {
		count := 0.0
		for bucket := range m.meter.lags {
			bound := "+Inf"
			if bucket < len(lagBuckets) {
				bound = fmt.Sprint(lagBuckets[bucket].Seconds())
			}
			count += float64(m.meter.lags[bucket].Load())
			e.sample("_bucket"+m.slot.labels(`,le="`+bound+`"`), count)
		}
		e.sample("_sum"+m.slot.labels(""), time.Duration(m.meter.lagSum.Load()).Seconds())
		e.sample("_count"+m.slot.labels(""), count)
	}
}
