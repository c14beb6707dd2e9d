package spark

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/jobscript/jobscript/interp/batch"
	"github.com/jobscript/jobscript/interp/component"
	"github.com/jobscript/jobscript/interp/rows"
)

// blockSize is the size at which a block of rows is sent.
const blockSize = 128 << 10

// frame heads every message to and from a worker, and every block in the work folder. driver.py knows its layout.
type frame struct {
	// Channel is the number of one of a worker's inputs or outputs, from 1. On channel 0 go the task and the report.
	Channel, Partition, Size uint32
}

func writeFrame(w io.Writer, channel, partition int, data []byte) error {
	if err := binary.Write(w, binary.BigEndian, frame{uint32(channel), uint32(partition), uint32(len(data))}); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}

// inbox reads blocks, which come in the order of their channels.
type inbox struct {
	r io.Reader
	// last is the frame that was read last. If waiting, its block is still to be read.
	last    frame
	waiting bool
}

// next returns a block of a channel in fresh memory, or nil after the last. It skips those of earlier channels.
func (in *inbox) next(channel int) ([]byte, error) {
	for {
		if !in.waiting {
			if err := binary.Read(in.r, binary.BigEndian, &in.last); errors.Is(err, io.EOF) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
		}
		if in.waiting = int(in.last.Channel) > channel; in.waiting {
			return nil, nil
		}
		block := make([]byte, in.last.Size)
		if _, err := io.ReadFull(in.r, block); err != nil {
			return nil, err
		} else if int(in.last.Channel) == channel {
			return block, nil
		}
	}
}

// outbox collects a block for each partition. It is the end part of an operator.
type outbox struct {
	w       io.Writer
	channel int
	blocks  [][]byte
	err     error
}

// put stores a block that has been appended to, and sends it if it is full.
func (out *outbox) put(partition int, block []byte) {
	if out.blocks[partition] = block; len(block) >= blockSize {
		out.flush(partition)
	}
}

func (out *outbox) flush(partition int) {
	if block := out.blocks[partition]; len(block) > 0 && out.err == nil {
		out.err = writeFrame(out.w, out.channel, partition, block)
	}
	out.blocks[partition] = out.blocks[partition][:0]
}

func (out *outbox) End() error {
	for partition := range out.blocks {
		out.flush(partition)
	}
	return out.err
}

// sender is an operator that fills an outbox.
type sender struct {
	*outbox
	pack func(in *batch.Batch)
}

func (s sender) Process(in *batch.Batch) error {
	s.pack(in)
	return s.err
}

// carried returns the columns that a link's target reads. The others are not filled in.
func carried(link *component.Link, b *batch.Batch) (columns []*batch.Vector) {
	for i, v := range b.Cols {
		if link.Unused == nil || !link.Unused[i] {
			columns = append(columns, v)
		}
	}
	return columns
}

// plainValues is all the codec that is needed, since no object or Dynamic column travels.
var plainValues rows.Codec

// appendRow starts with a byte of its own, so that a row without columns has a length too.
func appendRow(block []byte, columns []*batch.Vector, row int) []byte {
	return plainValues.AppendRow(append(block, 1), columns, row)
}

// unpacker sends the rows of blocks along a link.
type unpacker struct {
	lane   *component.Lane
	link   *component.Link
	output *component.Output
	batch  *batch.Batch
	sent   int64
}

func newUnpacker(l *component.Lane, link *component.Link) *unpacker {
	return &unpacker{lane: l, link: link, output: l.To(link), batch: batch.New(link.Schema)}
}

func (u *unpacker) unpack(in *inbox, channel int) error {
	const batchRows = 1024
	columns := carried(u.link, u.batch)
	for !u.lane.Stopped() {
		block, err := in.next(channel)
		if block == nil {
			return err
		}
		for len(block) > 0 && !u.lane.Stopped() {
			u.batch.Resize(batchRows)
			row := 0
			for ; row < batchRows && len(block) > 0; row++ {
				block = plainValues.ReadRow(block[1:], columns, row)
				u.batch.Origin[row] = u.sent
				u.sent++
			}
			u.batch.Resize(row)
			u.output.Send(u.batch)
		}
	}
	return nil
}
