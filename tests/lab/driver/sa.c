// SPDX-License-Identifier: GPL-2.0
/* The subnet administrator at the SM's LID: vFabrics, the neighbor's name and the managers. */
#include <asm/unaligned.h>
#include "sim.h"

enum { CLASS_PORT_INFO = 0x01, NODE_RECORD = 0x11, SM_INFO_RECORD = 0x18, VF_INFO_RECORD = 0x89 };

#define GET_TABLE	0x12
#define BUSY		0x001
#define INVALID_REQUEST	0x200
#define BY_NODE_GUID	0x100
#define SM_KEY		0x5ec2e75ec2e75ec2ull
#define MANAGER_GUID	0x0011750101f00000ull
#define SEGMENT_BYTES	(OPA_MGMT_MAD_SIZE - IB_MGMT_SA_HDR)
#define SA_HEADER_BYTES	(IB_MGMT_SA_HDR - IB_MGMT_RMPP_HDR)

struct sa_mad {
	struct ib_mad_hdr h;
	struct ib_rmpp_hdr rmpp;
	__be64 sm_key;
	__be16 stride, reserved;
	__be64 mask;
	u8 data[SEGMENT_BYTES];
} __packed;

/* Starts the next record of the table. */
static u8 *record(struct sim *s, size_t size)
{
	u8 *p = s->sa.table + s->sa.length;

	s->sa.stride = ALIGN(size, 8);
	s->sa.length += s->sa.stride;
	return memset(p, 0, s->sa.stride);
}

static void vfabric_records(struct sim *s)
{
	static const struct { const char *name; u16 pkey; u8 sl, percent; } first[] = {
		{ "Default", 0x0001, 0, 0 }, { "Admin", 0x7fff, 0, 0 },
		{ "Compute", 0x0002, 1, 50 }, { "Storage", 0x0003, 2, 30 },
	};

	for (int i = 0; i < s->k.vfabrics; i++) {
		u8 *p = record(s, 128);

		put_unaligned_be16(i, p);
		if (i >= ARRAY_SIZE(first)) {
			put_unaligned_be16(i, p + 2);
			sprintf(p + 8, "Tenant%d", i);
			continue;
		}
		put_unaligned_be16(first[i].pkey, p + 2);
		strcpy(p + 8, first[i].name);
		p[96] = first[i].sl;
		p[100] = first[i].percent ? 0x2 : 0;	/* QoS */
		p[101] = first[i].percent;
	}
}

static void neighbor_record(struct sim *s)
{
	u8 *p = record(s, 116);

	put(&p, 4, 3);	/* LID */
	put(&p, 4, 0);
	put(&p, 4, OPA_VERSION << 24 | OPA_VERSION << 16 | RDMA_NODE_IB_SWITCH << 8 | 48);
	put(&p, 4, 0);
	for (int i = 0; i < 3; i++)	/* system image, node and port */
		put(&p, 8, s->k.neighbor_guid);
	strcpy(p + 12, "edge01 rack 7");
}

static void manager_record(struct sim *s, u32 lid, u8 priority, u8 state)
{
	u8 *p = record(s, 34);

	put(&p, 4, lid);
	put(&p, 4, 0);
	put(&p, 8, MANAGER_GUID + lid);
	put(&p, 8, SM_KEY);
	put(&p, 8, 0);
	put(&p, 2, priority << 12 | 15 << 8 | priority << 4 | state);
}

/* Fills the table, and returns the MAD status. */
static u16 look_up(struct sim *s, const struct sa_mad *request, size_t template_bytes)
{
	u64 mask = be64_to_cpu(request->mask);

	switch (be16_to_cpu(request->h.attr_id)) {
	case CLASS_PORT_INFO:
		memset(record(s, 80), OPA_VERSION, 2);
		return 0;
	case VF_INFO_RECORD:
		vfabric_records(s);
		return 0;
	case NODE_RECORD:
		if (template_bytes < 116)
			return INVALID_REQUEST;
		s->calls[CALL_SA_SCAN] += mask != BY_NODE_GUID;
		if (!mask || get_unaligned_be64(request->data + 24) == s->k.neighbor_guid)
			neighbor_record(s);
		return 0;
	case SM_INFO_RECORD:
		if (template_bytes < 34)
			return INVALID_REQUEST;
		manager_record(s, s->k.sm_lid, 8, 3);
		if (s->k.standby_state != STANDBY_GONE)
			manager_record(s, s->k.sm_lid + 1, 1, s->k.standby_state);
		return 0;
	default:
		return BAD_ATTRIBUTE;
	}
}

/* Sends the RMPP segments in this range that the table has. */
static void send_segments(struct sim *s, struct sa_mad *mad, u32 from, u32 to, u16 pkey_index)
{
	u32 last = max_t(u32, 1, DIV_ROUND_UP(s->sa.length, SEGMENT_BYTES));

	mad->h.method |= IB_MGMT_METHOD_RESP;
	mad->stride = cpu_to_be16(s->sa.stride / 8);
	for (u32 number = from; number <= min(to, last); number++) {
		size_t start = (number - 1) * SEGMENT_BYTES;
		size_t bytes = min_t(size_t, s->sa.length - start, SEGMENT_BYTES);
		u32 payload = number == last ? SA_HEADER_BYTES + bytes :
			      number == 1 ? last * SA_HEADER_BYTES + s->sa.length : 0;

		mad->rmpp = (struct ib_rmpp_hdr){
			IB_MGMT_RMPP_VERSION, IB_MGMT_RMPP_TYPE_DATA,
			IB_MGMT_RMPP_FLAG_ACTIVE | (number == 1 ? IB_MGMT_RMPP_FLAG_FIRST : 0) |
				(number == last ? IB_MGMT_RMPP_FLAG_LAST : 0),
			0, cpu_to_be32(number), cpu_to_be32(payload),
		};
		/* A Get has its one record in a plain MAD. */
		if (mad->h.method == IB_MGMT_METHOD_GET_RESP)
			mad->rmpp = (struct ib_rmpp_hdr){};
		memcpy(mad->data, s->sa.table + start, bytes);
		receive_from_sm(s, mad, IB_MGMT_SA_HDR + bytes, pkey_index);
	}
}

/* Takes a request or an acknowledgement, in a buffer of the largest MAD's size. */
void sa_opa(struct sim *s, void *buffer, size_t length, u16 pkey_index)
{
	struct sa_mad *mad = buffer;
	u16 pkey = rvt_get_pkey(&s->rdi, 0, pkey_index), status;

	if (s->k.sa == SA_ABSENT || length < IB_MGMT_SA_HDR ||
	    mad->h.base_version != OPA_VERSION || mad->h.mgmt_class != IB_MGMT_CLASS_SUBN_ADM)
		return;
	if (mad->rmpp.rmpp_rtime_flags & IB_MGMT_RMPP_FLAG_ACTIVE) {
		if (mad->rmpp.rmpp_type == IB_MGMT_RMPP_TYPE_ACK && mad->h.tid == s->sa.transaction)
			send_segments(s, mad, be32_to_cpu(mad->rmpp.seg_num) + 1,
				      be32_to_cpu(mad->rmpp.paylen_newwin), pkey_index);
		return;
	}

	tally(s, &mad->h);
	if (s->k.state != IB_PORT_ACTIVE || mad->sm_key ||
	    (mad->h.method != IB_MGMT_METHOD_GET && mad->h.method != GET_TABLE) ||
	    (pkey != PKEY_FULL &&
	     (pkey != PKEY_LIMITED || be16_to_cpu(mad->h.attr_id) == SM_INFO_RECORD))) {
		s->calls[CALL_SA_FORBIDDEN]++;
		return;
	}
	if (s->k.sa == SA_SILENT)
		return;

	s->sa.transaction = mad->h.tid;
	s->sa.length = s->sa.stride = 0;
	status = s->k.sa == SA_BUSY ? BUSY : look_up(s, mad, length - IB_MGMT_SA_HDR);
	mad->h.status = cpu_to_be16(status);
	if (s->k.sa == SA_NONSENSE)
		memset(s->sa.table, 0xee, s->sa.length);
	send_segments(s, mad, 1, 1, pkey_index);
}
