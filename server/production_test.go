package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wordloom/wordloom/internal/testenv"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true that " + what)
		}
	}
}

func TestAToken(t *testing.T) {
	address := serve(t, Config{Token: "secret"}).address
	for _, path := range []string{"/api/models", "/v1/models", "/metrics", "/openapi.json"} {
		expect(t, request{url: address + path}, http.StatusUnauthorized, "Bearer")
		expect(t, request{url: address + path, token: "secre"}, http.StatusUnauthorized, "Bearer")
		expect(t, request{url: address + path, token: "secret", host: "proxy.test"}, http.StatusOK, "")
	}
	expect(t, request{url: address + "/healthz"}, http.StatusOK, `"ok"`)
}

func TestMetricsCountRequests(t *testing.T) {
	address := serve(t, Config{}).address
	expect(t, request{url: address + "/api/similar?word=qeen"}, http.StatusNotFound, "")
	expect(t, request{url: address + "/api/made-up"}, http.StatusNotFound, "")
	for _, line := range []string{`wordloom_requests_total{path="/api/similar",status="404"} 1`, `{path="other",status="404"} 1`, `wordloom_model_words{model="a.wl"} 2009`} {
		eventually(t, line, func() bool {
			_, body, _ := fetch(request{url: address + "/metrics"})
			return strings.Contains(body, line)
		})
	}
}

// begin sends the head of a request for a body of some length, and returns the first answer.
func begin(t *testing.T, address string, length int) (io.Writer, *bufio.Reader, int) {
	conn := testenv.Must(net.Dial("tcp", strings.TrimPrefix(address, "http://")))(t)
	t.Cleanup(func() { _ = conn.Close() })
	testenv.Must(fmt.Fprintf(conn, "POST /api/similar HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", length))(t)
	answers := bufio.NewReader(conn)
	return conn, answers, statusOf(t, answers)
}

func statusOf(t *testing.T, answers *bufio.Reader) int {
	response := testenv.Must(http.ReadResponse(answers, nil))(t)
	defer response.Body.Close()
	return response.StatusCode
}

func TestLimitsAndShutdown(t *testing.T) {
	const body = `{"word":"king"}`
	s := serve(t, Config{MaxRequests: 1})
	if _, _, status := begin(t, s.address, maxBody+1); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body got %d before it was sent", status)
	}
	conn, answers, status := begin(t, s.address, len(body))
	if status != http.StatusContinue {
		t.Fatalf("got %d", status)
	}
	expect(t, request{url: s.address + "/api/models"}, http.StatusTooManyRequests, "in flight")
	expect(t, request{url: s.address + "/healthz"}, http.StatusOK, "")

	s.stop()
	eventually(t, "new requests are refused", func() bool {
		_, _, err := fetch(request{url: s.address + "/healthz"})
		return err != nil
	})
	testenv.Must(io.WriteString(conn, body))(t)
	if status := statusOf(t, answers); status != http.StatusOK {
		t.Errorf("the request in flight got %d", status)
	}
	testenv.Check(t, s.ended())
}

func TestSwapsFailNoRequest(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot rename a file over one that is mapped")
	}
	s := serve(t, Config{})
	ctx, stop := context.WithCancel(t.Context())
	var clients errgroup.Group
	for _, path := range []string{"similar?word=w1", "similar?word=w2", "vector?word=w1", "complete?prefix=w"} {
		clients.Go(func() error {
			for ctx.Err() == nil {
				if status, body, err := fetch(request{url: s.address + "/api/" + path}); status != http.StatusOK {
					return fmt.Errorf("got %d %s: %w", status, body, err)
				}
			}
			return nil
		})
	}
	var want string
	for swap := 1; swap <= 5; swap++ {
		m := royals(t, swap)
		testenv.Check(t, m.Save(t.Context(), s.path))
		eventually(t, "the model is taken", func() bool { taken, _ := s.live.Swaps(); return taken == swap })
		want = fmt.Sprintf("[%v,", testenv.Must(m.Vector(t.Context(), "w1"))(t).Vector[0])
		expect(t, request{url: s.address + "/api/vector?word=w1"}, http.StatusOK, want)
	}

	sound := testenv.Must(os.ReadFile(s.path))(t)
	flipped := []byte(string(sound))
	flipped[len(flipped)/2] ^= 1
	for i, damaged := range [][]byte{sound[:len(sound)/2], flipped, nil} {
		testenv.Check(t, os.WriteFile(s.path+".new", damaged, 0o644))
		testenv.Check(t, os.Rename(s.path+".new", s.path))
		eventually(t, "the model is refused", func() bool { _, refused := s.live.Swaps(); return refused == i+1 })
		expect(t, request{url: s.address + "/api/vector?word=w1"}, http.StatusOK, want)
	}
	stop()
	testenv.Check(t, clients.Wait())
}
