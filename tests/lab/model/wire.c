// SPDX-License-Identifier: GPL-2.0
/* Packets that leave by DMA. Those for the subnet administrator are answered, and the rest are lost. */
#include "model.h"
#include "sdma.h"

struct packet {
	struct llist_node node;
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

static void route(struct chip *chip, struct packet *packet)
{
	bool is_for_administrator = !(le64_to_cpu(packet->content.control) & PBC_PACKET_BYPASS) &&
				    packet->content.mad.header.mgmt_class == IB_MGMT_CLASS_SUBN_ADM &&
				    be16_to_cpu(packet->content.lrh[1]) == chip->knob.sm_lid;

	if (!is_for_administrator) {
		TALLY(chip, packets_sent, 1);
		kfree(packet);
		return;
	}
	TALLY(chip, background_sa_queries, 1);
	llist_add(&packet->node, &chip->for_administrator);
	schedule_work(&chip->wire_work);
}

/* The guest has no IOMMU, so a descriptor holds a physical address. */
void wire_send(struct chip *chip, const struct hw_sdma_desc *ring, u64 head, u64 tail)
{
	u64 mask = sdma_get_descq_cnt() - 1;
	struct packet *packet = NULL;

	for (; head != (tail & mask); head = (head + 1) & mask) {
		u64 descriptor = le64_to_cpu(ring[head].qw[0]);
		size_t bytes = descriptor >> SDMA_DESC0_BYTE_COUNT_SHIFT & SDMA_DESC0_BYTE_COUNT_MASK;

		packet = packet ?: kzalloc(sizeof(*packet), GFP_ATOMIC);
		if (WARN_ON(!packet))
			return;
		bytes = min(bytes, sizeof(packet->content) - packet->length);
		memcpy((u8 *)&packet->content + packet->length, phys_to_virt(descriptor & SDMA_DESC0_PHY_ADDR_SMASK), bytes);
		packet->length += bytes;
		if (descriptor & SDMA_DESC0_LAST_DESC_FLAG) {
			route(chip, packet);
			packet = NULL;
		}
	}
	kfree(packet);
}

void wire_carry(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, wire_work);
	struct packet *packet, *next;

	llist_for_each_entry_safe(packet, next, llist_reverse_order(llist_del_all(&chip->for_administrator)), node) {
		administrator_take(chip, &packet->content.mad, packet->length - offsetof(typeof(packet->content), mad),
				   be32_to_cpu(packet->content.bth[0]));
		kfree(packet);
	}
}

/* Goes straight to QP1, as the model has no receive side. */
void wire_receive(struct chip *chip, void *mad, size_t length, u16 pkey)
{
	struct hfi1_ibport *port = &driver_of(chip)->pport->ibport_data;
	struct ib_wc completion = {
		.opcode = IB_WC_RECV, .src_qp = 1, .port_num = 1, .slid = chip->knob.sm_lid,
		.pkey_index = hfi1_lookup_pkey_idx(port, pkey), .byte_len = sizeof(struct ib_grh) + length,
	};
	struct rvt_qp *qp;

	rcu_read_lock();
	qp = rcu_dereference(port->rvp.qp[1]);
	if (!qp)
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
