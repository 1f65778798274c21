// SPDX-License-Identifier: GPL-2.0
/* The cable. Datagrams go to the program that holds the file `wire` open, and are lost without one. */
#include "model.h"
#include "sdma.h"

struct packet {
	struct list_head node;
	size_t length;
	struct {
		__le64 control;
		__be16 lrh[4];
		__be32 bth[3], deth[2];
		union {
			struct ib_mad_hdr header;
			u8 bytes[OPA_MGMT_MAD_SIZE];
		} mad;
	} __packed content;
};

/* Comes before the MAD in each read and write of `wire`. */
struct address {
	__be16 destination, source, pkey;
};

static void append(struct packet *packet, const void *from, size_t bytes)
{
	bytes = min(bytes, sizeof(packet->content) - packet->length);
	memcpy((u8 *)&packet->content + packet->length, from, bytes);
	packet->length += bytes;
}

static void leave(struct chip *chip, struct packet *packet)
{
	bool is_datagram = !(le64_to_cpu(packet->content.control) & PBC_PACKET_BYPASS) &&
			   packet->length >= offsetof(typeof(packet->content), mad) + IB_MGMT_MAD_HDR;

	if (is_datagram && packet->content.mad.header.mgmt_class == IB_MGMT_CLASS_SUBN_ADM &&
	    be16_to_cpu(packet->content.lrh[1]) == chip->knob.sm_lid)
		TALLY(chip, background_sa_queries, 1);
	else
		TALLY(chip, packets_sent, 1);
	if (is_datagram)
		manager_overhear(chip, &packet->content.mad.header);
	if (!is_datagram || !chip->is_wired) {
		kfree(packet);
		return;
	}
	list_add_tail(&packet->node, &chip->outgoing);
	wake_up(&chip->has_outgoing);
}

/* The guest has no IOMMU, so a descriptor holds a physical address. */
void wire_send_dma(struct chip *chip, const struct hw_sdma_desc *ring, u64 head, u64 tail)
{
	u64 mask = sdma_get_descq_cnt() - 1;
	struct packet *packet = NULL;

	for (; head != (tail & mask); head = (head + 1) & mask) {
		u64 descriptor = le64_to_cpu(ring[head].qw[0]);

		packet = packet ?: kzalloc(sizeof(*packet), GFP_ATOMIC);
		if (WARN_ON(!packet))
			return;
		append(packet, phys_to_virt(descriptor & SDMA_DESC0_PHY_ADDR_SMASK),
		       descriptor >> SDMA_DESC0_BYTE_COUNT_SHIFT & SDMA_DESC0_BYTE_COUNT_MASK);
		if (descriptor & SDMA_DESC0_LAST_DESC_FLAG) {
			leave(chip, packet);
			packet = NULL;
		}
	}
	kfree(packet);
}

/* Only QP0 sends this way, so packets do not overlap. What follows the end of one is padding. */
void wire_send_word(struct chip *chip, u64 word, bool is_first)
{
	struct packet *packet;
	size_t length;

	if (is_first) {
		kfree(chip->unfinished);
		chip->unfinished = kzalloc(sizeof(*packet), GFP_ATOMIC);
	}
	packet = chip->unfinished;
	if (!packet)
		return;
	append(packet, &word, sizeof(word));
	length = min_t(size_t, 4 * (le64_to_cpu(packet->content.control) & PBC_LENGTH_DWS_MASK), sizeof(packet->content));
	if (packet->length < length)
		return;
	packet->length = length;
	chip->unfinished = NULL;
	leave(chip, packet);
}

/* Goes straight to QP0 or QP1, as the model has no receive side. */
static void arrive(struct chip *chip, const struct address *address, struct ib_mad_hdr *mad, size_t length)
{
	struct hfi1_ibport *port = &driver_of(chip)->pport->ibport_data;
	int pkey_index = hfi1_lookup_pkey_idx(port, be16_to_cpu(address->pkey));
	u32 number = mad->mgmt_class != IB_MGMT_CLASS_SUBN_LID_ROUTED && mad->mgmt_class != IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
	struct ib_wc completion = {
		.opcode = IB_WC_RECV, .src_qp = number, .port_num = 1, .slid = be16_to_cpu(address->source),
		.pkey_index = pkey_index, .byte_len = sizeof(struct ib_grh) + length,
	};
	struct rvt_qp *qp;

	rcu_read_lock();
	qp = rcu_dereference(port->rvp.qp[number]);
	if (!qp || pkey_index < 0 || chip->physical_state != PLS_LINKUP)
		goto out;
	spin_lock_irq(&qp->r_lock);
	if (ib_rvt_state_ops[qp->state] & RVT_PROCESS_RECV_OK && rvt_get_rwqe(qp, false) > 0) {
		rvt_skip_sge(&qp->r_sge, sizeof(struct ib_grh), true);
		rvt_copy_sge(qp, &qp->r_sge, mad, length, true, false);
		rvt_put_ss(&qp->r_sge);
		clear_bit(RVT_R_WRID_VALID, &qp->r_aflags);
		completion.wr_id = qp->r_wr_id;
		completion.qp = &qp->ibqp;
		rvt_recv_cq(qp, &completion, false);
	}
	spin_unlock_irq(&qp->r_lock);
out:
	rcu_read_unlock();
}

static struct packet *take(struct chip *chip)
{
	struct packet *packet;

	spin_lock_irq(&chip->lock);
	packet = list_first_entry_or_null(&chip->outgoing, struct packet, node);
	if (packet)
		list_del(&packet->node);
	spin_unlock_irq(&chip->lock);
	return packet;
}

/* Gives one datagram, or none after a second: a read that waited for ever would hold up an unplug. */
static ssize_t wire_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	struct chip *chip = file->private_data;
	struct packet *packet = NULL;
	struct address address;
	size_t length;
	u32 bth;
	int error;

	wait_event_interruptible_timeout(chip->has_outgoing, (packet = take(chip)) != NULL, HZ);
	if (!packet)
		return 0;
	if (packet->content.mad.header.mgmt_class == IB_MGMT_CLASS_SUBN_ADM)
		tally_mad(chip, &packet->content.mad.header);
	bth = be32_to_cpu(packet->content.bth[0]);
	address = (struct address){ packet->content.lrh[1], packet->content.lrh[3], cpu_to_be16(bth) };
	length = packet->length - offsetof(typeof(packet->content), mad) - (bth >> IB_BTH_PAD_SHIFT & IB_BTH_PAD_MASK);
	error = size < sizeof(address) + length || copy_to_user(buffer, &address, sizeof(address)) ||
		copy_to_user(buffer + sizeof(address), &packet->content.mad, length);
	kfree(packet);
	return error ? -EINVAL : sizeof(address) + length;
}

static ssize_t wire_write(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	struct address *address;

	if (size < sizeof(*address) + IB_MGMT_MAD_HDR || size > sizeof(*address) + OPA_MGMT_MAD_SIZE)
		return -EINVAL;
	address = memdup_user(buffer, size);
	if (IS_ERR(address))
		return PTR_ERR(address);
	arrive(file->private_data, address, (void *)(address + 1), size - sizeof(*address));
	kfree(address);
	return size;
}

static int wire_open(struct inode *inode, struct file *file)
{
	struct chip *chip = file->private_data = inode->i_private;

	/* A stream has no position, whose lock would keep writes waiting behind a read. */
	return xchg(&chip->is_wired, 1) ? -EBUSY : stream_open(inode, file);
}

static int wire_release(struct inode *inode, struct file *file)
{
	struct chip *chip = file->private_data;
	struct packet *packet;

	WRITE_ONCE(chip->is_wired, 0);
	while ((packet = take(chip)))
		kfree(packet);
	return 0;
}

const struct file_operations wire_fops = {
	.owner = THIS_MODULE, .open = wire_open, .release = wire_release, .read = wire_read, .write = wire_write,
};
