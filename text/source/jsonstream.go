package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/raw"
)

// jsonStream cuts JSON into rows: objects that follow each other, or the objects
// of an array. It is not encoding/json, which refuses the NaN that Python writes.
type jsonStream struct {
	r         io.Reader
	buffer    []byte
	unread    []byte // the end of buffer
	line, row int64  // the line at which unread starts; the rows returned
	inArray   bool
	enclosing int // objects around the array
}

// fill reads on, and returns [io.EOF] if there is no more.
func (s *jsonStream) fill() error {
	s.buffer = append(s.buffer[:0], s.unread...)
	kept := len(s.buffer)
	more := max(headSize, kept/2)
	s.buffer = slices.Grow(s.buffer, more)
	n, _, err := fileio.Fill(s.r, s.buffer[kept:kept+more])
	s.unread = s.buffer[:kept+n]
	if n == 0 && err == nil {
		return io.EOF
	}
	return err
}

func (s *jsonStream) advance(n int) {
	s.line += int64(bytes.Count(s.unread[:n], []byte{'\n'}))
	s.unread = s.unread[n:]
}

// peek passes what lies between rows, and returns the next byte.
func (s *jsonStream) peek() (byte, error) {
	for {
		s.advance(len(s.unread) - len(bytes.TrimLeft(s.unread, jsonBetweenRows)))
		if len(s.unread) > 0 {
			return s.unread[0], nil
		}
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
}

const jsonBetweenRows = " \t\r\n,"

// next returns the next row, which is valid until the next call.
func (s *jsonStream) next() (object string, at Place, err error) {
	for {
		c, err := s.peek()
		at = Place{Unit: "line", Number: s.line}
		if s.inArray {
			at = Place{Unit: "row", Number: s.row + 1}
		}
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return "", at, fmt.Errorf("%s: the JSON array does not end; copy the file again", at)
		case err != nil:
			return "", at, err
		case c == '[' && !s.inArray:
			s.enterArray(0, 0)
		case c == ']' && s.inArray:
			if err := s.leaveArray(); err != nil {
				return "", at, err
			}
		case c != '{':
			return "", at, fmt.Errorf("%s is not a JSON object; give one object for each row, or `format=text`", at)
		default:
			s.row++
			object, err = s.takeObject(at)
			return object, at, err
		}
	}
}

// enterArray starts on the array that opens at an offset in unread.
func (s *jsonStream) enterArray(offset, enclosing int) {
	s.advance(offset + 1)
	s.inArray = true
	s.enclosing = enclosing
}

// leaveArray passes the array's end and the rest of the objects around it.
func (s *jsonStream) leaveArray() error {
	s.advance(1)
	s.inArray = false
	if s.enclosing == 0 {
		return nil
	}
	for rest := (nesting{depth: s.enclosing}); ; {
		s.advance(rest.scan(s.unread))
		if rest.depth == 0 {
			break
		}
		if err := s.fill(); errors.Is(err, io.EOF) {
			return errors.New("the JSON object around the rows does not end; copy the file again")
		} else if err != nil {
			return err
		}
	}
	_, err := s.peek()
	if err == nil {
		return fmt.Errorf("line %d: more follows the JSON object that holds the rows; give a file for each such object", s.line)
	}
	return err
}

func (s *jsonStream) takeObject(at Place) (string, error) {
	if !s.inArray { // most rows are a line, which saves a search for their end
		line, _, found := bytes.Cut(s.unread[:min(len(s.unread), headSize)], []byte{'\n'})
		if found && gjson.ValidBytes(line) {
			s.unread = s.unread[len(line):]
			return raw.String(line), nil
		}
	}
	object, whole, err := s.peekObject()
	switch {
	case err != nil:
		return "", err
	case len(object) > longestRow:
		return "", fmt.Errorf("%s does not end within the limit of %s; close it, or split its text over several rows", at, humanize.IBytes(longestRow))
	case !whole || !gjson.ValidBytes(object):
		return "", fmt.Errorf("%s is not a whole JSON object%s; correct or remove it, or give `format=text`", at, s.syntaxFault(object))
	}
	s.advance(len(object))
	return raw.String(object), nil
}

// syntaxFault says, in brackets, where the object that unread starts with goes wrong.
func (s *jsonStream) syntaxFault(object []byte) string {
	fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(object, new(json.RawMessage)))
	if !ok {
		return ""
	}
	line := s.line + int64(bytes.Count(object[:max(0, fault.Offset-1)], []byte{'\n'}))
	return fmt.Sprintf(" (line %d: %s)", line, fault)
}

// peekObject returns the object that unread starts with, or as much of it as
// the file and longestRow allow.
func (s *jsonStream) peekObject() (object []byte, whole bool, err error) {
	const deepest = 10_000 // since gjson recurses
	var n nesting
	size := n.scan(s.unread)
	for n.depth > 0 && size <= longestRow && err == nil {
		err = s.fill()
		size += n.scan(s.unread[size:])
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	if n.nonFinite {
		blankNonFinite(s.unread[:size])
	}
	return s.unread[:size], n.depth == 0 && n.deepest <= deepest, nil
}

// peekOnlyObject is peekObject, but returns nothing if the file starts otherwise or
// another row is seen to follow.
func (s *jsonStream) peekOnlyObject() (string, error) {
	if c, err := s.peek(); c != '{' {
		return "", err
	}
	object, whole, err := s.peekObject()
	size := len(object)
	if err != nil || size > longestRow {
		return raw.String(object), err
	}
	if !whole || !gjson.ValidBytes(object) {
		return "", nil // next reports it
	}
	if err := s.fill(); err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if len(bytes.TrimLeft(s.unread[size:], jsonBetweenRows)) > 0 {
		return "", nil
	}
	return raw.String(s.unread[:size]), nil
}

// nesting follows the brackets and strings of JSON that comes in pieces.
type nesting struct {
	depth, deepest    int
	inString, escaped bool
	nonFinite         bool // an N or an I stood outside the strings
}

// scan returns how many bytes it takes to close the outermost bracket, or all.
func (n *nesting) scan(data []byte) int {
	for i, c := range data {
		switch {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.inString = !n.inString
		case n.inString:
			n.escaped = c == '\\'
		case c == '{', c == '[':
			n.depth++
			n.deepest = max(n.deepest, n.depth)
		case c == '}', c == ']':
			n.depth--
			if n.depth == 0 {
				return i + 1
			}
		case c == 'N', c == 'I':
			n.nonFinite = true
		}
	}
	return len(data)
}

// blankNonFinite overwrites Python's NaN and Infinity with empty strings of their length.
func blankNonFinite(object []byte) {
	var n nesting
	for i, c := range object {
		if !n.inString && (c == 'N' || c == 'I' || c == '-') {
			for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(object[i:], []byte(word)) {
					copy(object[i:i+len(word)], `""       `)
				}
			}
		}
		n.scan(object[i : i+1])
	}
}
