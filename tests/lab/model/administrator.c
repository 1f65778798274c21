// SPDX-License-Identifier: GPL-2.0
/* The subnet administrator at the SM's LID: vFabrics, the neighbor's name and the managers. */
#include <asm/unaligned.h>
#include "model.h"

enum { CLASS_PORT_INFO = 0x01, NODE_RECORD = 0x11, SM_INFO_RECORD = 0x18, VF_INFO_RECORD = 0x89 };

#define GET_TABLE	0x12
#define BUSY		0x001
#define BAD_ATTRIBUTE	0x00c
#define STANDBY_GONE	4	/* follows the four states of a manager */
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

/* Appends a big-endian field. */
static void put(u8 **cursor, int bytes, u64 value)
{
	while (bytes--)
		*(*cursor)++ = value >> 8 * bytes;
}

/* Starts the next record of the table. */
static u8 *record(struct chip *chip, size_t size)
{
	u8 *p = chip->sa.table + chip->sa.length;

	chip->sa.stride = ALIGN(size, 8);
	chip->sa.length += chip->sa.stride;
	return memset(p, 0, chip->sa.stride);
}

static void vfabric_records(struct chip *chip)
{
	static const struct { const char *name; u16 pkey; u8 sl, percent; } first[] = {
		{ "Default", 0x0001, 0, 0 }, { "Admin", 0x7fff, 0, 0 },
		{ "Compute", 0x0002, 1, 50 }, { "Storage", 0x0003, 2, 30 },
	};

	for (int i = 0; i < min_t(u64, chip->knob.vfabrics, MAX_VFABRICS); i++) {
		u8 *p = record(chip, 128);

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

static void neighbor_record(struct chip *chip)
{
	u8 *p = record(chip, 116);

	put(&p, 4, 3);	/* LID */
	put(&p, 4, 0);
	put(&p, 4, OPA_MGMT_BASE_VERSION << 24 | OPA_MGMT_BASE_VERSION << 16 | RDMA_NODE_IB_SWITCH << 8 | 48);
	put(&p, 4, 0);
	for (int i = 0; i < 3; i++)	/* system image, node and port */
		put(&p, 8, REG(chip, DC_DC8051_STS_REMOTE_GUID));
	strcpy(p + 12, "edge01 rack 7");
}

static void manager_record(struct chip *chip, u32 lid, u8 priority, u8 state)
{
	u8 *p = record(chip, 34);

	put(&p, 4, lid);
	put(&p, 4, 0);
	put(&p, 8, MANAGER_GUID + lid);
	put(&p, 8, SM_KEY);
	put(&p, 8, 0);
	put(&p, 2, priority << 12 | 15 << 8 | priority << 4 | state);
}

/* Fills the table, and returns the MAD status. */
static u16 look_up(struct chip *chip, const struct sa_mad *request, size_t template_bytes)
{
	u64 mask = be64_to_cpu(request->mask);

	switch (be16_to_cpu(request->h.attr_id)) {
	case CLASS_PORT_INFO:
		memset(record(chip, 80), OPA_MGMT_BASE_VERSION, 2);
		return 0;
	case VF_INFO_RECORD:
		vfabric_records(chip);
		return 0;
	case NODE_RECORD:
		if (template_bytes < 116)
			return INVALID_REQUEST;
		TALLY(chip, sa_scans, mask != BY_NODE_GUID);
		if (!mask || get_unaligned_be64(request->data + 24) == REG(chip, DC_DC8051_STS_REMOTE_GUID))
			neighbor_record(chip);
		return 0;
	case SM_INFO_RECORD:
		if (template_bytes < 34)
			return INVALID_REQUEST;
		manager_record(chip, chip->knob.sm_lid, 8, 3);
		if (chip->knob.standby_state != STANDBY_GONE)
			manager_record(chip, chip->knob.sm_lid + 1, 1, chip->knob.standby_state);
		return 0;
	default:
		return BAD_ATTRIBUTE;
	}
}

/* Sends the RMPP segments in this range that the table has. */
static void send_segments(struct chip *chip, struct sa_mad *mad, u32 from, u32 to, u16 pkey)
{
	u32 last = max_t(u32, 1, DIV_ROUND_UP(chip->sa.length, SEGMENT_BYTES));

	mad->h.method |= IB_MGMT_METHOD_RESP;
	mad->stride = cpu_to_be16(chip->sa.stride / 8);
	for (u32 number = from; number <= min(to, last); number++) {
		size_t start = (number - 1) * SEGMENT_BYTES;
		size_t bytes = min_t(size_t, chip->sa.length - start, SEGMENT_BYTES);
		u32 payload = number == last ? SA_HEADER_BYTES + bytes :
			      number == 1 ? last * SA_HEADER_BYTES + chip->sa.length : 0;

		mad->rmpp = (struct ib_rmpp_hdr){
			IB_MGMT_RMPP_VERSION, IB_MGMT_RMPP_TYPE_DATA,
			IB_MGMT_RMPP_FLAG_ACTIVE | (number == 1 ? IB_MGMT_RMPP_FLAG_FIRST : 0) |
				(number == last ? IB_MGMT_RMPP_FLAG_LAST : 0),
			0, cpu_to_be32(number), cpu_to_be32(payload),
		};
		/* A Get has its one record in a plain MAD. */
		if (mad->h.method == IB_MGMT_METHOD_GET_RESP)
			mad->rmpp = (struct ib_rmpp_hdr){};
		memcpy(mad->data, chip->sa.table + start, bytes);
		wire_receive(chip, mad, IB_MGMT_SA_HDR + bytes, pkey);
	}
}

/* Takes a request or an acknowledgement, in a buffer of the largest MAD's size. */
void administrator_take(struct chip *chip, void *buffer, size_t length, u16 pkey)
{
	struct sa_mad *mad = buffer;
	u16 status;

	if (chip->knob.sa == SA_ABSENT || length < IB_MGMT_SA_HDR ||
	    mad->h.base_version != OPA_MGMT_BASE_VERSION || mad->h.mgmt_class != IB_MGMT_CLASS_SUBN_ADM)
		return;
	if (mad->rmpp.rmpp_rtime_flags & IB_MGMT_RMPP_FLAG_ACTIVE) {
		if (mad->rmpp.rmpp_type == IB_MGMT_RMPP_TYPE_ACK && mad->h.tid == chip->sa.transaction)
			send_segments(chip, mad, be32_to_cpu(mad->rmpp.seg_num) + 1,
				      be32_to_cpu(mad->rmpp.paylen_newwin), pkey);
		return;
	}

	tally_mad(chip, &mad->h);
	if (driver_lstate(driver_of(chip)->pport) != IB_PORT_ACTIVE || mad->sm_key ||
	    (mad->h.method != IB_MGMT_METHOD_GET && mad->h.method != GET_TABLE) ||
	    (pkey != FULL_MGMT_P_KEY &&
	     (pkey != LIM_MGMT_P_KEY || be16_to_cpu(mad->h.attr_id) == SM_INFO_RECORD))) {
		TALLY(chip, sa_forbidden, 1);
		return;
	}
	if (chip->knob.sa == SA_SILENT)
		return;

	chip->sa.transaction = mad->h.tid;
	chip->sa.length = chip->sa.stride = 0;
	status = chip->knob.sa == SA_BUSY ? BUSY : look_up(chip, mad, length - IB_MGMT_SA_HDR);
	mad->h.status = cpu_to_be16(status);
	if (chip->knob.sa == SA_NONSENSE)
		memset(chip->sa.table, 0xee, chip->sa.length);
	send_segments(chip, mad, 1, 1, pkey);
}
