package plaintext

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/asticode/go-astisub"

	"github.com/wordloom/wordloom/internal/lazy"
)

// styleOverride matches SubStation's codes, such as {\an8}, which SubRip files borrow.
var styleOverride = lazy.Regexp(`\{\\[^{}]*\}`)

// Subtitles writes the speech in a SubRip, WebVTT or SubStation Alpha file. A
// cue starts a line, unless it starts in lower case and so goes on with a sentence.
func Subtitles(w io.Writer, r io.Reader) error {
	file, err := readWhole(r)
	if err != nil {
		return err
	}
	file = strings.TrimSpace(file)
	cues, err := parseCues(file)
	if err != nil {
		return fmt.Errorf("these are not sound subtitles (%w); correct them, or give `format=text`", err)
	}
	var (
		out       = bufio.NewWriter(w)
		rolls     = isWebVTT(file)
		lastLine  string
		lastEnded time.Duration
	)
	for _, cue := range cues {
		lines := cueLines(cue)
		// Automatic captions roll: a cue starts by repeating the line before.
		if rolls && cue.StartAt == lastEnded && len(lines) > 0 && lines[0] == lastLine {
			lines = lines[1:]
		}
		lastEnded = cue.EndAt
		if len(lines) == 0 {
			continue
		}
		separator := "\n"
		switch first, _ := utf8.DecodeRuneInString(lines[0]); {
		case lastLine == "":
			separator = ""
		case unicode.IsLower(first):
			separator = " "
		}
		_, _ = out.WriteString(separator + strings.Join(lines, " ")) // Flush reports errors
		lastLine = lines[len(lines)-1]
	}
	return out.Flush()
}

func isWebVTT(file string) bool { return strings.HasPrefix(file, "WEBVTT") }

// parseCues also reports the faults at which the library would panic or stop without a word.
func parseCues(file string) (cues []*astisub.Item, err error) {
	for i, line := range strings.Split(file, "\n") {
		if len(line) >= bufio.MaxScanTokenSize {
			return nil, fmt.Errorf("line %d is too long", i+1)
		}
	}
	defer func() {
		if recover() != nil {
			err = errors.New("a cue is cut short")
		}
	}()
	var subtitles *astisub.Subtitles
	switch r := strings.NewReader(file); {
	case isWebVTT(file):
		subtitles, err = astisub.ReadFromWebVTT(r)
	case strings.HasPrefix(file, "[Script Info]"):
		events := file[max(0, strings.Index(file, "[Events]")):] // so that no odd style fails the file
		subtitles, err = astisub.ReadFromSSAWithOptions(strings.NewReader(events), astisub.SSAOptions{})
	case strings.Contains(file, "-->"):
		subtitles, err = astisub.ReadFromSRT(r)
	default:
		err = errors.New("no cue has times")
	}
	if err != nil {
		return nil, err
	}
	return subtitles.Items, nil
}

func cueLines(cue *astisub.Item) []string {
	lines := make([]string, len(cue.Lines))
	for i, line := range cue.Lines {
		lines[i] = strings.TrimSpace(styleOverride().ReplaceAllString(line.String(), ""))
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
