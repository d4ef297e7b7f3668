package plaintext

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
)

// largestWhole is the limit, in bytes, on a file whose parser needs all of it at once.
const largestWhole = 64 << 20

// readWhole reads a file, and ends its lines in LF.
func readWhole(r io.Reader) (string, error) {
	content, err := io.ReadAll(io.LimitReader(r, largestWhole+1))
	if err != nil {
		return "", err
	}
	if len(content) > largestWhole {
		return "", fmt.Errorf("the limit on a file of Markdown or subtitles is %s; split it, or give `format=text`", humanize.IBytes(largestWhole))
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), nil
}
