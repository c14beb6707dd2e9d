package jdk

import (
	"slices"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	queueClass      = lang.Declare("java.util.Queue<E>", "Collection<E>")
	dequeClass      = lang.Declare("java.util.Deque<E>", "Queue<E>")
	linkedListClass = lang.Declare("java.util.LinkedList<E>", "List<E>", "Deque<E>")
	arrayDequeClass = lang.Declare("java.util.ArrayDeque<E>", "Deque<E>")
	vectorClass     = lang.Declare("java.util.Vector<E>", "List<E>")
	stackClass      = lang.Declare("java.util.Stack<E>", "Vector<E>")
)

func settable(l *lang.List) *lang.List {
	if l.Frozen {
		panic(unsupportedChange())
	}
	return l
}

func resizable(l *lang.List) *lang.List {
	if l.Fixed {
		panic(unsupportedChange())
	}
	return settable(l)
}

func retainAll(items []lang.Object) []lang.Object {
	for i, item := range items {
		items[i] = retained(item)
	}
	return items
}

// frozenList takes over items.
func frozenList(items []lang.Object) *lang.List {
	return &lang.List{Items: retainAll(items), Fixed: true, Frozen: true}
}

func itemAt(l *lang.List, index int32) *lang.Object {
	if index >= 0 && int(index) < len(l.Items) {
		return &l.Items[index]
	}
	class, message := lang.IndexOutOfBounds, "Index %d out of bounds for length %d"
	if l.Fixed || l.Class == vectorClass || l.Class == stackClass {
		class = lang.ArrayIndexOutOfBounds
	} else if l.Class == linkedListClass {
		message = "Index: %d, Size: %d"
	}
	panic(lang.NewThrowable(class, message, index, len(l.Items)))
}

func insertAt(l *lang.List, index int32, items ...lang.Object) {
	if index < 0 || int(index) > len(resizable(l).Items) {
		lang.Throw(lang.IndexOutOfBounds, "Index: %d, Size: %d", index, len(l.Items))
	}
	l.Items = slices.Insert(l.Items, int(index), retainAll(items)...)
}

func removeAt(l *lang.List, index int32) lang.Object {
	item := *itemAt(resizable(l), index)
	if index == 0 {
		l.Items[0], l.Items = nil, l.Items[1:] // queues take from the front
	} else {
		l.Items = slices.Delete(l.Items, int(index), int(index)+1)
	}
	return item
}

func indexOfItem(l *lang.List, wanted lang.Object) int32 {
	return int32(slices.IndexFunc(l.Items, func(item lang.Object) bool { return lang.Equals(wanted, item) }))
}

// listCollection is a list seen as a collection.
type listCollection struct{ *lang.List }

func (l listCollection) size() int                      { return len(l.Items) }
func (l listCollection) contains(item lang.Object) bool { return indexOfItem(l.List, item) >= 0 }

func (l listCollection) add(item lang.Object) bool {
	resizable(l.List).Items = append(l.Items, retained(item)) //nolint:gocritic // The same slice, checked first.
	return true
}

func (l listCollection) remove(item lang.Object) bool {
	index := indexOfItem(settable(l.List), item)
	if index >= 0 {
		removeAt(l.List, index)
	}
	return index >= 0
}

func (l listCollection) removeIf(doomed func(lang.Object) bool) bool {
	kept := slices.DeleteFunc(slices.Clone(settable(l.List).Items), doomed)
	if len(kept) == len(l.Items) {
		return false
	}
	resizable(l.List).Items = kept
	return true
}

func (l listCollection) iterator() *iterator {
	next, size := 0, len(l.Items)
	return &iterator{
		hasNext: func() bool { return next != len(l.Items) },
		advance: func() lang.Object {
			if size != len(l.Items) {
				throwBare(lang.ConcurrentModification)
			}
			next++
			return l.Items[next-1]
		},
		remove: func() { next, size = next-1, size-1; removeAt(l.List, int32(next)) },
	}
}

func init() {
	for _, class := range []*lang.Class{lang.ArrayListClass, linkedListClass, arrayDequeClass, vectorClass, stackClass} {
		class.Define(func(m *lang.Members) {
			m.New("()", lang.Fn0(func() *lang.List { return &lang.List{Class: class} }))
			m.New("(int capacity)", lang.Fn1(func(capacity int32) *lang.List {
				if capacity < 0 {
					lang.Throw(lang.IllegalArgument, "Illegal Capacity: %d", capacity)
				}
				return &lang.List{Class: class}
			}))
			m.New("(Collection<E> items)", lang.Fn1(func(items lang.Iterable) *lang.List {
				return &lang.List{Class: class, Items: retainAll(itemsOf(items))}
			}))
		})
	}
	lang.ListClass.Define(defineList)
	queueClass.Define(func(m *lang.Members) {
		defineTakers(m, false, "element", "peek", "remove", "poll")
		m.Method("boolean offer(E item)", lang.Fn2(appendItem))
	})
	dequeClass.Define(defineDeque)
	vectorClass.Define(defineVector)
	stackClass.Define(defineStack)
}

func appendItem(l *lang.List, item lang.Object) bool { return listCollection{l}.add(item) }

func getItem(l *lang.List, index int32) lang.Object { return *itemAt(l, index) }

func subList(l *lang.List, from, to int32) *lang.List {
	switch {
	case from < 0:
		lang.Throw(lang.IndexOutOfBounds, "fromIndex = %d", from)
	case int(to) > len(l.Items):
		lang.Throw(lang.IndexOutOfBounds, "toIndex = %d", to)
	case from > to:
		lang.Throw(lang.IllegalArgument, "fromIndex(%d) > toIndex(%d)", from, to)
	}
	return &lang.List{Items: l.Items[from:to:to], Fixed: true, Frozen: l.Frozen}
}

func defineList(m *lang.Members) {
	m.Static("List<T> of(T... items)", lang.Fn1(func(items *lang.Array) *lang.List { return frozenList(withoutNulls(itemsOf(items))) }))
	m.Static("List<T> copyOf(Collection<T> items)", lang.Fn1(func(items lang.Iterable) *lang.List { return frozenList(withoutNulls(itemsOf(items))) }))
	m.Method("E get(int index)", lang.Fn2(getItem)).ReadOnly().Describe("The item at an index, from 0.")
	m.Method("int indexOf(Object item)", lang.Fn2(indexOfItem)).ReadOnly().Describe("Where an equal item first occurs; -1 if none does.")
	m.Method("int lastIndexOf(Object item)", lang.Fn2(func(l *lang.List, wanted lang.Object) int32 {
		i := len(l.Items) - 1
		for i >= 0 && !lang.Equals(wanted, l.Items[i]) {
			i--
		}
		return int32(i)
	})).ReadOnly()
	m.Method("List<E> subList(int from, int to)", lang.Fn3(subList)).Describe("A view of the items from one index up to another. Its size cannot change.")
	m.Method("E set(int index, E item)", lang.Fn3(func(l *lang.List, index int32, item lang.Object) (previous lang.Object) {
		place := itemAt(settable(l), index)
		previous, *place = *place, retained(item)
		return previous
	}))
	m.Method("void add(int index, E item)", lang.Do3(func(_ *lang.Env, l *lang.List, index int32, item lang.Object) { insertAt(l, index, item) }))
	m.Method("boolean addAll(int index, Collection<E> items)", lang.Fn3(func(l *lang.List, index int32, from lang.Iterable) bool {
		items := itemsOf(from)
		insertAt(l, index, items...)
		return len(items) > 0
	}))
	m.Method("E remove(int index)", lang.Fn2(removeAt))
	m.Method("void sort(Comparator<E> order)", lang.Do2(func(_ *lang.Env, l *lang.List, order lang.Object) { sortItems(settable(l).Items, order) }))
}

// endItem returns the first or last item, and takes it out if asked. An empty list throws ifEmpty, or gives null.
func endItem(last, take bool, ifEmpty *lang.Class) lang.Impl {
	return lang.Fn1(func(l *lang.List) lang.Object {
		index := int32(0)
		switch {
		case len(l.Items) == 0 && ifEmpty != nil:
			throwBare(ifEmpty)
		case len(l.Items) == 0:
			return nil
		case last:
			index = int32(len(l.Items) - 1)
		}
		if take {
			return removeAt(l, index)
		}
		return l.Items[index]
	})
}

func defineTakers(m *lang.Members, last bool, get, peek, remove, poll string) {
	m.Method("E "+get+"()", endItem(last, false, NoSuchElement)).ReadOnly()
	m.Method("E "+peek+"()", endItem(last, false, nil)).ReadOnly()
	m.Method("E "+remove+"()", endItem(last, true, NoSuchElement))
	m.Method("E "+poll+"()", endItem(last, true, nil))
}

func defineDeque(m *lang.Members) {
	prepend := lang.Do2(func(_ *lang.Env, l *lang.List, item lang.Object) { insertAt(l, 0, item) })
	defineTakers(m, false, "getFirst", "peekFirst", "removeFirst", "pollFirst")
	defineTakers(m, true, "getLast", "peekLast", "removeLast", "pollLast")
	m.Method("E pop()", endItem(false, true, NoSuchElement))
	m.Method("void push(E item)", prepend)
	m.Method("void addFirst(E item)", prepend)
	m.Method("void addLast(E item)", lang.Do2(func(_ *lang.Env, l *lang.List, item lang.Object) { appendItem(l, item) }))
	m.Method("boolean offerFirst(E item)", lang.Fn2(func(l *lang.List, item lang.Object) bool { insertAt(l, 0, item); return true }))
	m.Method("boolean offerLast(E item)", lang.Fn2(appendItem))
}

func defineVector(m *lang.Members) {
	m.Method("void addElement(E item)", lang.Do2(func(_ *lang.Env, l *lang.List, item lang.Object) { appendItem(l, item) }))
	m.Method("E elementAt(int index)", lang.Fn2(getItem)).ReadOnly()
	m.Method("E firstElement()", endItem(false, false, NoSuchElement)).ReadOnly()
	m.Method("E lastElement()", endItem(true, false, NoSuchElement)).ReadOnly()
	m.Method("Enumeration<E> elements()", lang.Fn1(func(l *lang.List) enumeration { return enumeration{listCollection{l}.iterator()} })).ReadOnly()
}

func defineStack(m *lang.Members) {
	m.Method("E push(E item)", lang.Fn2(func(l *lang.List, item lang.Object) lang.Object { appendItem(l, item); return item }))
	m.Method("E pop()", endItem(true, true, emptyStack))
	m.Method("E peek()", endItem(true, false, emptyStack)).ReadOnly()
	m.Method("boolean empty()", lang.Fn1(func(l *lang.List) bool { return len(l.Items) == 0 })).ReadOnly()
}
